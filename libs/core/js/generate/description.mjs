// Reads the words of src/web/describe.cpp.

/** @import { Description, Shape, TaskEntry } from "../../../../web/src/module.js" */

/** @type {Record<string, string>} */
const typedArrays = {
  i8: "Int8Array",
  u8: "Uint8Array",
  i16: "Int16Array",
  u16: "Uint16Array",
  i32: "Int32Array",
  u32: "Uint32Array",
  i64: "BigInt64Array",
  u64: "BigUint64Array",
  f32: "Float32Array",
  f64: "Float64Array",
};

/**
 * @param {string[]} words
 * @returns {Description}
 */
export function readDescription(words) {
  let at = 0;
  const word = () => words[at++] ?? "";
  const number = () => Number(word());
  /** @type {<T>(read: () => T) => T[]} */
  const list = (read) => Array.from({ length: number() }, read);

  /** @returns {TaskEntry} */
  const task = () => ({
    name: word(),
    version: number(),
    schema: word(),
    request: number(),
    response: number(),
  });

  /** @returns {Shape} */
  const shape = () => {
    const [text, length, stride, key, element] = [word(), number(), number(), number(), number()];
    const fields = list(() => ({ name: word(), type: number(), omissible: word() !== "" }));
    const kind = text.startsWith("{") ? "record" : text.split("<")[0];
    switch (kind) {
      case "record":
        return { kind, fields };
      case "tuple":
      case "variant":
        return { kind, items: fields.map((field) => field.type) };
      case "array":
        return { kind, element, length };
      case "list":
      case "optional":
      case "shared":
        return { kind, element };
      case "map":
        return { kind, key, element };
      case "buffer":
        return { kind, stride, array: typedArrays[text.slice("buffer<".length, -1)] };
      case "null":
      case "bool":
      case "string":
      case "handle":
      case "f32":
      case "f64":
        return { kind };
      default:
        return { kind: "integer", signed: text.startsWith("i"), bits: Number(text.slice(1)) };
    }
  };

  const role = word() === "service" ? "service" : "pool";
  const tasks = list(task);
  const events = list(task);
  const shapes = [];
  while (at < words.length) shapes.push(shape());
  return { role, tasks, events, shapes };
}
