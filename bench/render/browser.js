// The main thread's share of a frame in Chromium, in turns with three.js. Prints one JSON object.

import { webgpuFlags } from "../../web/test/support/chromium.js";
import { startBareChromium } from "../../web/test/support/devtools.js";
import { isolation, startServer } from "../../web/test/support/server.js";

const server = await startServer({ headers: isolation });
const browser = startBareChromium(webgpuFlags);
try {
  const page = await browser.open(`${server.origin}/bench/web/page.html`);
  const figures = await page.evaluate(async () =>
    (await import("/bench/render/browser_page.js")).measure(),
  );
  console.log(JSON.stringify(figures));
} finally {
  await browser.close();
  server.close();
}
