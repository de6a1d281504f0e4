import run from "../../../build/web/site/frame_loop.js";
import { assert, site } from "./helpers.js";

export default {
  async "a C++ frame loop uses a pool and a service, with no JSPI"() {
    const lines = [];
    await new Promise((resolve, reject) => {
      const print = (line) => lines.push(line) && line.startsWith("done") && resolve();
      run({ arguments: [site.href], print, onAbort: reject }).catch(reject);
    });
    assert.deepEqual(lines, [
      "scaled 6",
      "sent 0, held 0",
      "back 16",
      "bad_payload",
      "bad_payload",
      "done: ok",
    ]);
  },

  async "[browser] blocking with no JSPI ends the program with advice, and does not hang the page"() {
    const lines = [];
    await run({ arguments: [site.href, "get"], printErr: (line) => lines.push(line) }).catch(
      () => {},
    );
    assert.include(lines[0], "use then or co_await, or link with -sJSPI");
  },
};
