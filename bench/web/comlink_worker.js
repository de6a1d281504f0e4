import { expose, transfer } from "../../node_modules/comlink/dist/esm/comlink.mjs";

// A bare function is the shortest path through Comlink.
expose((value) => (value.buffer ? transfer(value, [value.buffer]) : value));
