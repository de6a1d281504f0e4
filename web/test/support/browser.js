import { launch } from "./chromium.js";
import { startServer } from "./server.js";

/** Opens a page of a new server in a new browser. `test` ends both. */
export async function openPage(
  test,
  { path = "/web/test/page.html", before, flags, ...serving } = {},
) {
  const server = await startServer(serving);
  test.after(server.close);
  return { server, ...(await visit(test, server.origin + path, before, flags)) };
}

/** `before` runs in the page ahead of its scripts. `errors` gathers what the page does not catch. */
export async function visit(test, url, before, flags) {
  const browser = await launch(flags);
  test.after(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  if (before) await page.addInitScript(before);
  await page.goto(url);
  return { page, errors };
}
