// Chromium with nothing attached but a pipe. Playwright keeps every page visible, and watches every
// worker's requests, which slows them.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";

import { chromiumPath, quietFlags } from "./chromium.js";

export function startBareChromium(moreFlags = []) {
  const profile = mkdtempSync(`${tmpdir()}/offstage-`);
  const flags = [
    ...quietFlags,
    ...moreFlags,
    "--headless",
    "--remote-debugging-pipe",
    `--user-data-dir=${profile}`,
  ];
  if (process.getuid?.() === 0) flags.push("--no-sandbox");
  const browser = spawn(chromiumPath, flags, {
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
  });
  const waiting = [];
  let unread = "";
  browser.stdio[4].setEncoding("utf8").on("data", (text) => {
    const messages = (unread + text).split("\0");
    unread = messages.pop();
    for (const { id, result, error } of messages.map((each) => JSON.parse(each)))
      waiting[id]?.(result ?? error);
  });
  const send = (method, params, sessionId) =>
    new Promise((resolve) => {
      const id = waiting.push(resolve) - 1;
      browser.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    });

  return {
    /** Opens a tab, which hides the one before. */
    async open(url) {
      const { targetId } = await send("Target.createTarget", { url: "about:blank" });
      const { sessionId } = await send("Target.attachToTarget", { targetId, flatten: true });
      await send("Page.navigate", { url }, sessionId);
      return {
        async evaluate(work, argument) {
          const expression = `(${work})(${JSON.stringify(argument)})`;
          const answer = await send(
            "Runtime.evaluate",
            { expression, awaitPromise: true, returnByValue: true },
            sessionId,
          );
          if (!answer.result || answer.exceptionDetails) throw new Error(JSON.stringify(answer));
          return answer.result.value;
        },
        close: () => send("Target.closeTarget", { targetId }),
      };
    },

    async close() {
      send("Browser.close");
      await once(browser, "exit");
      rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}
