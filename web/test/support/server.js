import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";

import sirv from "sirv";

export const root = fileURLToPath(new URL("../../../", import.meta.url));

export const isolation = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

/**
 * Serves the checkout on loopback, and keeps the signals of fixtures/signals_web.js. With a `base`,
 * only pages are served outside it. `rewrites` maps a path to another, and may be changed.
 */
export async function startServer({ headers = {}, base = "/", folder = root } = {}) {
  const files = sirv(folder, { dev: true });
  const signals = new Set();
  const rewrites = new Map();
  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    const { method, url } = request;
    if (url.startsWith("/signal/")) {
      if (method === "PUT") signals.add(url);
      if (method === "DELETE") signals.delete(url);
      return response.end(String(signals.has(url)));
    }
    if (url.startsWith(base)) request.url = rewrites.get(url) ?? url.slice(base.length - 1);
    else if (!url.endsWith(".html")) return response.writeHead(404).end();
    files(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  return { origin: `http://127.0.0.1:${server.address().port}`, rewrites, close };
}
