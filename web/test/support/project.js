import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { promisify } from "node:util";

import { root } from "./server.js";

/** A user's empty folder outside the checkout, until the file's tests end. */
export function makeProject() {
  const project = realpathSync(mkdtempSync(join(tmpdir(), "offstage à tester ")));
  after(() => rmSync(project, { recursive: true }));

  const run = (program, ...words) =>
    promisify(execFile)(program, words, { cwd: project }).catch(({ message, stdout }) =>
      assert.fail(message + stdout),
    );

  /** Gives the packed file's path. */
  async function pack() {
    const { stdout } = await run("npm", "pack", `${root}web`, "--json", "--offline");
    return `./${JSON.parse(stdout)[0].filename}`;
  }
  return { project, run, pack };
}
