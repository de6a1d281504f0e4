// The pool in Chromium, in pages that are served in other ways.

import { test } from "node:test";

import { needsChromium } from "../support/chromium.js";
import { isolation } from "../support/server.js";
import { runInChromium } from "../support/suites.js";

const strict = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src data:";
const notInline = ["*/inline"];

const pages = {
  "with isolation headers": { isolated: true, headers: isolation, without: notInline },
  "under a strict content security policy": {
    headers: { "Content-Security-Policy": strict },
    // Such a policy leaves a task that only polls no way to hear.
    hearsPolls: false,
    without: [...notInline, "*StopsAPollingTaskInMidRun*"],
  },
  "from a subpath inside an iframe": {
    base: "/games/a%20b/v2/",
    path: "/web/test/framed.html",
    without: notInline,
  },
};

for (const [name, options] of Object.entries(pages))
  test(`in Chromium ${name}`, needsChromium, (t) => runInChromium(t, options));
