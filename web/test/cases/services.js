import {
  assert,
  site,
  failureOf,
  openDesk,
  openEasel,
  outcome,
  outcomes,
  started,
  transfer,
} from "./helpers.js";

export default {
  async "a service keeps its state, and its events arrive in order with its replies"() {
    const desk = await openDesk();
    const seen = [];
    const stop = desk.on("desk.changed", ({ history }) => seen.push(history.join()));
    const waiting = desk.run("desk.await", { total: 110 });
    await Promise.all(
      [1, 2].map((amount) => desk.run("desk.add", { amount }).then((total) => seen.push(total))),
    );
    stop();
    await desk.run("desk.add", { amount: 7 });
    assert.equal(await waiting, 110);
    assert.deepEqual(seen, ["100,101", 101, "100,101,103", 103]);
    assert.throws(() => desk.on("desk.change", () => {}), 'the nearest is "desk.changed"');
  },

  async "[browser] a listener that throws keeps no other from its event"() {
    const desk = await openDesk();
    const seen = [];
    addEventListener("error", (event) => (event.preventDefault(), seen.push("thrown")), {
      once: true,
    });
    desk.on("desk.changed", () => assert.fail());
    desk.on("desk.changed", () => seen.push("heard"));
    await desk.run("desk.add", { amount: 1 });
    assert.deepEqual(seen, ["thrown", "heard"]);
  },

  async "a service that is served on this thread stops with its client"() {
    const { port1, port2 } = new MessageChannel();
    let posts = 0;
    const post = port2.postMessage.bind(port2);
    port2.postMessage = (...message) => (++posts, post(...message));
    (await import(new URL("desk.worker.js", site))).serve(port2);
    const desk = await openDesk({ worker: () => port1 });
    const { job } = await started(desk, "desk.metronome", { count: 1e9, every_ms: 1 });
    await new Promise((ticked) => desk.on("desk.ticked", ticked));
    desk.terminate();
    assert.equal(await outcome(job), "terminated");
    const postsLater = () => new Promise((resolve) => setTimeout(() => resolve(posts), 100));
    assert.equal(await postsLater(), await postsLater());
  },

  async "a worker sleeps while its job awaits a promise"() {
    const { port1, port2 } = new MessageChannel();
    (await import(new URL("easel.worker.js", site))).serve(port2);
    await started(await openEasel({ worker: () => port1 }), "easel.await", { how: "open" });
    // Each slice of its work reads the clock.
    let reads = 0;
    const now = performance.now.bind(performance);
    performance.now = () => (++reads, now());
    const readsLater = () => new Promise((resolve) => setTimeout(() => resolve(reads), 100));
    const [first, second] = [await readsLater(), await readsLater()];
    delete performance.now;
    assert.equal(second, first);
  },

  async "an interrupt reaches a handler of steps, and no later request"() {
    const desk = await openDesk();
    const { job } = await started(desk, "desk.think", { steps: 0 });
    desk.interrupt();
    assert.deepEqual(await Promise.all([job, desk.run("desk.think", { steps: 20 })]), [
      true,
      false,
    ]);
  },

  async "[hearsPolls] an interrupt and a cancel each reach a handler that polls"() {
    const easel = await openEasel();
    const { job: interrupted } = await started(easel, "easel.stare", {});
    easel.interrupt();
    assert.isTrue(await interrupted);
    const { job: canceled } = await started(easel, "easel.stare", {});
    canceled.cancel();
    assert.equal(await outcome(canceled), "canceled");
  },

  async "a handle is cloned if it can be, and otherwise transferred"() {
    const easel = await openEasel();
    const swap = async (object) => (await easel.run("easel.swap", { object })).object;
    const { port1, port2 } = new MessageChannel();
    assert.isNull(await swap(port2));
    const port = await swap({ plain: [1] });
    assert.deepEqual(await swap(null), { plain: [1] });
    port1.postMessage("still joined");
    assert.equal((await new Promise((resolve) => (port.onmessage = resolve))).data, "still joined");
    port.close();
    assert.equal(await outcome(swap(() => {})), "bad_payload");
  },

  async "[browser] a canvas and a bitmap go to a service and back"() {
    const easel = await openEasel();
    const canvas = new OffscreenCanvas(3, 2);
    const bitmap = await createImageBitmap(new ImageData(5, 4));
    const swap = (object) => easel.run("easel.swap", { object });
    const jobs = [swap(canvas), swap(bitmap)];
    assert.deepEqual([canvas.width, bitmap.width], [0, 5]);
    jobs.push(swap(transfer(bitmap)), swap(null));
    assert.equal(bitmap.width, 0);
    assert.deepEqual(
      (await Promise.all(jobs)).map(({ object }) => object?.width),
      [undefined, 3, 5, 5],
    );
  },

  async "a service that dies fails what is open, and is not replaced"() {
    const easel = await openEasel();
    const jobs = [
      easel.run("easel.swap", {}),
      easel.run("easel.trap", {}),
      easel.run("easel.swap", {}),
    ];
    assert.deepEqual(await outcomes(jobs), ["ok", "worker_died", "worker_died"]);
    assert.isFalse(easel.available);
    assert.equal((await failureOf(easel.run("easel.swap", {}))).code, "unavailable");
  },
};
