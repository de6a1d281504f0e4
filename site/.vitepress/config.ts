import { defineConfig } from "vitepress";

import { sidebar } from "./sidebar.ts";

/** A target keeps VitePress's router off a page that another tool made. */
const outside = (text: string, link: string) => ({ text, link, target: "_self", noIcon: true });

/** A common word, such as "cancel", should first find the pages that a newcomer needs. */
const favourFirstPages = (id: string) =>
  /docs\/(getting-started|packages|tasks|typescript-tasks|javascript)\./.test(id) ? 3 : 1;

export default defineConfig({
  title: "Offstage",
  description: "Keep heavy work off the frame thread, in C++ or TypeScript.",
  head: [["link", { rel: "icon", href: "data:," }]],
  base: "./",
  srcDir: "../build/site",
  cacheDir: "../build/site/.cache",
  ignoreDeadLinks: true, // lychee checks the whole site, with its anchors and the other tools' pages.
  vite: { build: { license: { fileName: "licenses.txt" }, chunkSizeWarningLimit: 2000 } },
  markdown: {
    // The manual is written for a git host: these are its anchors, and its braces are plain text.
    anchor: {
      slugify: (title) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
    },
    attrs: false,
    config(md) {
      md.renderer.rules.code_block = md.renderer.rules.fence; // The theme styles only fenced code.
      md.renderer.rules.code_inline = (tokens, at) =>
        `<code v-pre>${md.utils.escapeHtml(tokens[at]!.content)}</code>`;
    },
    languageAlias: { hpp: "cpp" },
  },
  themeConfig: {
    nav: [
      { text: "Manual", link: "/README", activeMatch: "^/(README|docs/)" },
      outside("Demos", "/demos/"),
      {
        text: "Reference",
        items: [
          outside("C++", "/reference/cpp/"),
          { text: "TypeScript", link: "/reference/typescript/" },
        ],
      },
      { text: "Download", link: "/download" },
    ],
    sidebar,
    outline: [2, 3],
    search: {
      provider: "local",
      options: { miniSearch: { searchOptions: { boostDocument: favourFirstPages } } },
    },
  },
});
