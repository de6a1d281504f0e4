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
 * only pages are served outside it. `rewrites` maps a path to another, and `routes` maps one to a
 * function of the response; both may be changed. `requested` lists each path that was asked for.
 */
export async function startServer({ headers = {}, base = "/", folder = root } = {}) {
  const files = sirv(folder, { dev: true });
  const signals = new Set();
  const rewrites = new Map();
  const routes = new Map();
  const requested = [];
  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    const { method, url } = request;
    requested.push(url);
    if (routes.has(url)) return routes.get(url)(response);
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
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, rewrites, routes, requested, close };
}
