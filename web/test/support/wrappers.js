// Ways in which an application's state may hold an object. It runs in Node and in a page.

import {
  reactive,
  ref,
} from "../../../node_modules/@vue/reactivity/dist/reactivity.esm-browser.js";

export { reactive };

/** Unlike Vue's, it leaves no instance of a class alone. */
function deepProxy(value) {
  if (typeof value !== "object" || value === null) return value;
  return new Proxy(value, { get: (...read) => deepProxy(Reflect.get(...read)) });
}

export const wrappers = [
  (value) => ref(value).value,
  (value) => reactive({ held: [value] }).held[0],
  (value) => new Proxy(value, {}),
  deepProxy,
];
