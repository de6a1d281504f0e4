// What the scripts in this folder share with Emscripten and the C++, beyond what the core's do.

/** Emscripten's tables of WebGPU objects. */
declare const WebGPU: {
  mgrDevice: {
    get(id: number): {
      createSampler(descriptor: object): unknown;
      popErrorScope(): Promise<{ message: string } | null>;
    };
  };
  mgrSampler: { create(sampler: unknown): number };
};
declare const offstagePng: { image?: ImageData };
declare function out(line: string): void;

declare function _offstage_gpu_png_loaded(loading: number, width: number, height: number): void;
declare function _offstage_gpu_popped(promise: number, message: number): void;
declare function _offstage_gpu_pump(): void;
declare function _offstage_gpu_yielded(promise: number): void;
