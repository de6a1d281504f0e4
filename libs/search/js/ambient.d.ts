// What the scripts in this folder share with the C++, beyond what the core's scripts do.

interface SearchModule {
  receive(message: string): void;
  /** False if there is nothing to do until the next message, or the next call of `work`. */
  step(): boolean;
  offstageNextTurn(callback: () => void): void;
}

declare function createModule(module: { host: unknown }): Promise<unknown>;
