// Writes a worker's tasks as TypeScript types, by the table in docs/wire.md.

/** @import { Description, Shape } from "../../../../web/src/module.js" */

/** A request may be given in more ways than a response arrives in, so each has its own writer. */
class TypeWriter {
  /** @type {Map<number, string>} Types that contain themselves, and so need a name. */
  named = new Map();
  /** @type {number[]} */
  #open = [];

  /**
   * @param {readonly Shape[]} shapes
   * @param {boolean} isInput
   */
  constructor(shapes, isInput) {
    this.shapes = shapes;
    this.isInput = isInput;
  }

  /**
   * @param {number} index
   * @param {string} indent
   * @returns {string}
   */
  write(index, indent) {
    const name = `${this.isInput ? "In" : "Out"}${index}`;
    if (this.#open.includes(index)) this.named.set(index, "");
    if (this.named.has(index)) return name;
    this.#open.push(index);
    const text = this.#spell(/** @type {Shape} */ (this.shapes[index]), indent);
    this.#open.pop();
    if (!this.named.has(index)) return text;
    this.named.set(index, `type ${name} = ${text.replaceAll(`\n${indent}`, "\n")};\n`);
    return name;
  }

  /**
   * @param {Shape} shape
   * @param {string} indent
   */
  #spell(shape, indent) {
    /** @param {number} index */
    const of = (index) => this.write(index, indent);
    const readonly = this.isInput ? "Readonly" : "";
    switch (shape.kind) {
      case "null":
      case "string":
        return shape.kind;
      case "bool":
        return "boolean";
      case "integer":
        return shape.bits < 64 ? "number" : this.isInput ? "bigint | number" : "bigint";
      case "f32":
      case "f64":
        return "number";
      case "handle":
        return "unknown";
      case "array":
      case "list":
        return `${readonly}Array<${of(shape.element)}>`;
      case "tuple":
        return `${this.isInput ? "readonly " : ""}[${shape.items.map(of).join(", ")}]`;
      case "variant":
        return shape.items
          .map((item, index) => `${this.isInput ? "readonly " : ""}[${index}, ${of(item)}]`)
          .join(" | ");
      case "map":
        return `${readonly}Map<${of(shape.key)}, ${of(shape.element)}>`;
      case "optional":
        return `${of(shape.element)} | null`;
      case "shared":
        return this.isInput ? `Shareable<${of(shape.element)}>` : `${of(shape.element)} | null`;
      case "buffer":
        if (!this.isInput) return `${shape.array ?? "Uint8Array"}<ArrayBuffer>`;
        return shape.array === "Uint8Array" ? "Bytes" : (shape.array ?? "ArrayBufferView");
      case "record": {
        const inner = `${indent}  `;
        const lines = shape.fields.map(
          ({ name, type, omissible }) =>
            `${inner}${name}${omissible && this.isInput ? "?" : ""}: ${this.write(type, inner)};\n`,
        );
        return lines.length === 0 ? "Record<string, never>" : `{\n${lines.join("")}${indent}}`;
      }
    }
  }
}

/** @param {Description} description */
export function declarationsOf({ role, tasks, events, shapes }) {
  const input = new TypeWriter(shapes, true);
  const output = new TypeWriter(shapes, false);
  const taskLines = tasks.map(
    ({ name, request, response }) => `  ${JSON.stringify(name)}: {
    request: ${input.write(request, "    ")};
    response: ${output.write(response, "    ")};
  };\n`,
  );
  const eventLines = events.map(
    ({ name, request }) => `  ${JSON.stringify(name)}: ${output.write(request, "  ")};\n`,
  );
  const isService = role === "service";
  const type = isService ? "ServiceModule" : "PoolModule";
  return `import type { Bytes, Shareable, ${type} } from "offstage";

${[...input.named.values(), ...output.named.values()].join("")}export type Tasks = {
${taskLines.join("")}};
${isService ? `\nexport type Events = {\n${eventLines.join("")}};\n` : ""}
declare const module: ${type}<Tasks${isService ? ", Events" : ""}>;
export default module;
`;
}
