import { reactive, wrappers } from "../support/wrappers.js";
import { assert, openDesk, openEasel, openPool, outcome, tasks, transfer } from "./helpers.js";

export default {
  async "a pool and a shared value work through a Proxy"() {
    for (const wrap of wrappers) {
      const pool = wrap(await openPool({ trace: true }));
      const table = wrap(pool.share(Int32Array.of(1, 2)));
      const job = pool.run("test.sumShared", { tables: [table] });
      assert.deepEqual([pool.queued, pool.available], [1, true]);
      assert.equal((await job).sum, 3);
      table.release();
      assert.equal(await outcome(pool.run("test.sumShared", { tables: [table] })), "bad_payload");
      assert.equal(pool.stats().completed, 1);
      assert.include(pool.overlayLine(), "1 done");
      assert.include(pool.trace(), "test.sumShared");
      pool.terminate();
      assert.isFalse(pool.available);
    }
  },

  async "a service works through a Proxy"() {
    for (const wrap of wrappers) {
      const desk = wrap(await openDesk());
      const seen = [];
      desk.on("desk.changed", ({ history }) => seen.push(history.join()));
      desk.interrupt();
      assert.deepEqual([await desk.run("desk.add", { amount: 1 }), seen], [101, ["100,101"]]);
    }
  },

  async "jobs, and their module, requests and options, may be Vue's state"() {
    const pool = await openPool(reactive({ workers: 1 }), reactive(tasks));
    const make = () => ({
      tree: { label: "root", children: [{ label: "leaf", children: [] }] },
      byName: new Map([["a", 1]]),
      either: [2, "text"],
      floats: [transfer(Float32Array.of(1))],
      world: [Float32Array.of(7)],
    });
    const { signal } = new AbortController();
    const state = reactive({ pool, request: make(), options: { priority: 1, signal }, jobs: [] });
    assert.strictEqual(state.pool, pool);
    state.request.world = state.pool.share(state.request.world);
    state.jobs.push(
      pool.run("web.mirror", state.request, state.options),
      pool.run("test.ticket", {}),
    );
    state.jobs[0].reprioritize(2);
    state.jobs[1].cancel();
    assert.equal(await outcome(state.jobs[1]), "canceled");
    assert.deepInclude(await state.jobs[0], make());
    assert.lengthOf(state.request.floats[0], 0);
  },

  async "a handle may be Vue's state"() {
    const easel = await openEasel();
    const make = () => {
      const object = { list: [{ at: new Date(5) }], byKey: new Map([[1, new Set([{}])]]) };
      return Object.assign(object, { self: object });
    };
    await easel.run("easel.swap", reactive({ object: make() }));
    assert.deepEqual((await easel.run("easel.swap", {})).object, make());
  },
};
