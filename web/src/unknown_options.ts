/** Takes what is left of an options object once the `valid` ones are out. It needs no WebAssembly. */
export function refuseOthers(others: object, valid: string): void {
  const [name] = Object.keys(others);
  if (name !== undefined) throw new TypeError(`unknown option "${name}"; there are ${valid}`);
}
