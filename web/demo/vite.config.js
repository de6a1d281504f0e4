import { dirname, join, relative } from "node:path";

// The demo site. A page is a folder with an index.html, and a line here.
const pages = {
  map: "Map",
  fly: "Fly",
  connect4: "Connect Four",
  crowd: "Crowd",
  viewer: "Model viewer",
};

const fileOf = (folder) => join(import.meta.dirname, folder, "index.html");

/** Fills each page's `<nav></nav>`. Links are relative, so the site can lie in any folder. */
function addLinks(html, { filename }) {
  const links = Object.entries(pages).map(([folder, title]) => {
    const path = relative(dirname(filename), dirname(fileOf(folder)));
    return `<a href="${path || "."}/"${path ? "" : ' aria-current="page"'}>${title}</a>`;
  });
  return html.replace("<nav></nav>", `<nav><b>Offstage</b>${links.join("")}</nav>`);
}

/** The render worker's memory is shared, and only an isolated page may have that. */
const headers = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

export default {
  server: { headers },
  base: "./",
  plugins: [{ name: "links", transformIndexHtml: addLinks }],
  build: { rolldownOptions: { input: Object.keys(pages).map(fileOf) } },
};
