// onnxruntime-web, but its address says what goes wrong, and in which run: ?real=URL&how=throw&at=9

const query = new URL(import.meta.url).searchParams;
const real = await import(query.get("real"));
export const { env, Tensor } = real;

const mishaps = {
  throw: () => Promise.reject(new Error("it broke")),
  /** The device is lost, and the runtime is left to notice. */
  lose: async (run) => ((await env.webgpu.device).destroy(), run()),
  /** The device is lost, and the run never ends. */
  hang: async () => ((await env.webgpu.device).destroy(), new Promise(() => {})),
  /** This goes off beneath the worker's C++, as a trap of its own would. */
  trap: async (run) => {
    const results = await run();
    const get = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
    return { ...results, policy: Object.create(results.policy, { dims: { get } }) };
  },
};

let runs = 0;
let sessions = 0;

export const InferenceSession = {
  async create(...options) {
    if (sessions >= 2) throw new Error("a main net and a coach are still open");
    const session = await real.InferenceSession.create(...options);
    ++sessions;
    return {
      inputNames: session.inputNames,
      outputNames: session.outputNames,
      release: () => (--sessions, session.release()),
      run(...inputs) {
        const run = () => session.run(...inputs);
        return ++runs === Number(query.get("at")) ? mishaps[query.get("how")](run) : run();
      },
    };
  },
};
