/** Fields of the channel, the port and the timers that no message has, and the functions of the bridge. */
const internal =
  /^(outgoing|incoming|slab|readsBrief|dropOutgoing|speltOut|isTurning|outsidePool|startNow|dieSoon|byDigest|endWait|queueObject|queueEnvelope|takeEnvelope|nextSize|arrived|hasSpoken|tripAgain|_(client|job|payload|put|token)_)/;
const minify = { mangleProps: { include: internal, quoted: true } };

/** Each entry is one file, so that a page with no bundler makes one request for it. */
const entry = (name, output = {}, platform = "browser") => ({
  input: `src/${name}.ts`,
  platform,
  output: { file: `dist/${name}.js`, ...output },
});

export default [
  entry("index", { minify, comments: false, sourcemap: true }),
  // Node prints the line that an uncaught error was made on, so it gets short ones.
  entry("index", { file: "dist/node.js" }),
  entry("worker/index", { comments: { jsdoc: false } }),
  entry("search/index"),
  entry("render/index"),
  entry("vite", {}, "node"),
  entry("esbuild", {}, "node"),
];
