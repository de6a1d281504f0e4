// Comes before Emscripten's code, which has lost its comments by the time that a bundler sees it.

/**
 * Without these comments a bundler would look for the module at build time.
 * @param {string} url
 */
// eslint-disable-next-line no-unused-vars -- onnx.js calls it
const offstageImport = (url) => import(/* webpackIgnore: true */ /* @vite-ignore */ url);
