// Frameworks such as Vue hand out a Proxy in place of each object that their state holds.

import { classOf } from "./error.js";

/**
 * Lets a Proxy stand in for `object`. A Proxy lacks the private fields, so each method and getter
 * is bound to the object itself. The tag tells Vue not to wrap it at all.
 * @internal
 */
export function allowProxies(object: object, tag: string): void {
  Object.defineProperty(object, Symbol.toStringTag, { value: tag });
  let type: object = object;
  while ((type = Object.getPrototypeOf(type)) !== Object.prototype) {
    for (const [name, member] of Object.entries(Object.getOwnPropertyDescriptors(type))) {
      if (name === "constructor" || Object.hasOwn(object, name)) continue;
      if (member.get) member.get = member.get.bind(object);
      if (typeof member.value === "function") member.value = member.value.bind(object);
      Object.defineProperty(object, name, member);
    }
  }
}

/**
 * Copies objects, arrays, maps and sets by reading them, so the copy holds no Proxy of one, which
 * `postMessage` would refuse. Any other object is replaced with what `copyOther` gives. A field that
 * is inherited or not enumerable, such as a class's getter, is read only if it is in `wanted`.
 * @internal
 */
export function deepCopy<T>(
  whole: T,
  copyOther = (other: object): unknown => other,
  wanted?: ReadonlySet<string>,
): T {
  const copies = new Map<unknown, unknown>();
  const remember = <Copy>(value: unknown, copy: Copy): Copy => (copies.set(value, copy), copy);

  function copyFields(from: object, to: object): object {
    for (const [name, field] of Object.entries(from)) {
      // An assignment would call a setter of the prototype's.
      const value = copy(field);
      Object.defineProperty(to, name, { value, enumerable: true, writable: true });
    }
    let type: object | null = from;
    for (; wanted && type && type !== Object.prototype; type = Object.getPrototypeOf(type)) {
      for (const name of Object.getOwnPropertyNames(type)) {
        if (!wanted.has(name) || Object.hasOwn(to, name)) continue;
        Object.defineProperty(to, name, { value: copy(Reflect.get(from, name)) });
      }
    }
    return to;
  }

  function copy(value: unknown): unknown {
    if (typeof value !== "object" || value === null) return value;
    if (copies.has(value)) return copies.get(value);
    switch (classOf(value)) {
      case "Module":
      case "Object":
        return copyFields(value, remember(value, Object.create(Object.getPrototypeOf(value))));
      case "Array": {
        const items = remember(value, [] as unknown[]);
        for (const item of value as unknown[]) items.push(copy(item));
        return items;
      }
      case "Map": {
        const map = remember(value, new Map());
        for (const [key, item] of value as Map<unknown, unknown>) map.set(copy(key), copy(item));
        return map;
      }
      case "Set": {
        const set = remember(value, new Set());
        for (const item of value as Set<unknown>) set.add(copy(item));
        return set;
      }
      default:
        return remember(value, copyOther(value));
    }
  }
  return copy(whole) as T;
}
