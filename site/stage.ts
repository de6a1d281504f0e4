// Gathers the site's Markdown in build/site: our own two pages, the README, and all that they link
// to. Each page keeps its path in the repository, so the manual's relative links hold.

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

import npmPackage from "../web/package.json" with { type: "json" };

const stage = "build/site";
const read = (path: string) => readFileSync(path, "utf8");
const files = execFileSync("git", ["ls-files", "--cached", "--others", "--exclude-standard"])
  .toString()
  .split("\n");
const filesIn = (folder: string) => files.filter((file) => file.startsWith(join(folder, "/")));

/** blur.cpp is shown by blur_cpp.md. VitePress would mistake index.html.md for index.md. */
const pageOf = (path: string) =>
  path.endsWith(".md") ? path : `${path.replace(/\.(?=\w+$)/, "_")}.md`;

/** Shows a source file, a picture or a folder. The search leaves these pages out. */
function viewOf(path: string): string {
  const head = `---\nsearch: false\naside: false\nnext: false\n---\n\n# \`${path}\`\n\n`;
  if (!files.includes(path)) {
    const names = filesIn(path).map((file) => file.slice(path.length + 1));
    return head + names.map((name) => `- [\`${name}\`](${basename(path)}/${name})\n`).join("");
  }
  if (!/\.(png|jpg|svg)$/.test(path)) return `${head}<<< @/../../${path}\n`;
  cpSync(path, join(stage, path));
  return `${head}![](./${basename(path)})\n`;
}

const staged = new Set<string>();

function addPage(page: string, markdown: () => string): void {
  if (staged.has(page)) return;
  staged.add(page);
  // A link to what the repository lacks is left as it is, for the check of the built site.
  const text = markdown().replace(/(?<=\]\()[^)#\s]+/g, (link, at: number, whole: string) => {
    const target = link.replace(/\/$/, "");
    const path = join(dirname(page), target);
    const isPicture = /!\[[^\]]*\]\($/.test(whole.slice(0, at));
    if (isPicture || !(files.includes(path) || filesIn(path).length)) return link;
    addPage(pageOf(path), () => (path.endsWith(".md") ? read(path) : viewOf(path)));
    return pageOf(target);
  });
  mkdirSync(dirname(join(stage, page)), { recursive: true });
  // Vite takes a path with no leading dot for the name of a package.
  writeFileSync(join(stage, page), text.replace(/(?<=<img src=")(?=[\w-]+\/)/g, "./"));
}

/** Fills in the front page's samples, without the comments that are meant for the formatter. */
const withSamples = (markdown: string) =>
  markdown.replace(
    /^<<< (\S+\.(\w+)) (.*)/gm,
    (_, path: string, language: string, title: string) => {
      const code = read(path).replace(/^\/\/ clang-format .*\n/gm, "");
      return `\`\`\`${language} ${title}\n${code}\`\`\``;
    },
  );

rmSync(stage, { recursive: true, force: true });
cpSync("docs/images", join(stage, "docs/images"), { recursive: true });
cpSync("docs/images/fly.jpg", join(stage, "public/fly.jpg")); // For the front page.
addPage("README.md", () => read("README.md"));
for (const page of ["index.md", "download.md"]) {
  addPage(page, () => withSamples(read(`site/${page}`).replaceAll("VERSION", npmPackage.version)));
}
