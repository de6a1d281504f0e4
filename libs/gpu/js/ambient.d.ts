// What the scripts in this folder share with Emscripten and the C++, beyond what the core's do.

interface Encoders {
  get(id: number): Record<"draw" | "drawIndexed", (...counts: number[]) => void>;
}

/** Emscripten's tables of WebGPU objects. */
declare const WebGPU: {
  mgrDevice: {
    get(id: number): {
      createSampler(descriptor: object): unknown;
      popErrorScope(): Promise<{ message: string } | null>;
    };
  };
  mgrRenderBundleEncoder: Encoders;
  mgrRenderPassEncoder: Encoders;
  mgrSampler: { create(sampler: unknown): number };
};
declare const offstagePng: { image?: ImageData };
declare function out(line: string): void;

declare function _offstage_gpu_png_loaded(loading: number, width: number, height: number): void;
declare function _offstage_gpu_popped(promise: number, message: number): void;
declare function _offstage_gpu_pump(): void;
declare function _offstage_gpu_yielded(promise: number): void;
