import { assert, failureOf, openPool, transfer } from "./helpers.js";

const mirror = async (request) => (await openPool()).run("web.mirror", request);

export default {
  async "every kind of value comes back as it went"() {
    const make = () => ({
      flag: false,
      small: -128,
      medium: 2 ** 32 - 1,
      big: -(2n ** 63n),
      huge: 2n ** 64n - 1n,
      single: NaN,
      real: -0,
      text: "\uFEFFnaïve \0 🌍",
      pair: [1, -2],
      tuple: [3, "three"],
      byName: new Map([
        ["__proto__", 1],
        ["b", 2],
      ]),
      byNumber: new Map([[-5, Int16Array.of(-1, 2)]]),
      either: [2, "text"],
      tree: { label: "root", children: [{ label: "leaf", children: [] }] },
      bytes: Uint8Array.of(1, 2, 255),
      floats: [Float32Array.of(0.5), new Float32Array()],
      longs: BigInt64Array.of(-1n),
      vertices: new Uint8Array(Float32Array.of(1, 2, 3).buffer),
      world: [Float32Array.of(7), null],
    });
    assert.deepEqual(await mirror(make()), make());
  },

  async "a number does for a bigint, and a field that is left out comes back null"() {
    const back = await mirror({ big: -5, huge: 2 ** 53 - 1, either: [0, null], text: undefined });
    assert.deepInclude(back, {
      big: -5n,
      huge: 2n ** 53n - 1n,
      either: [0, null],
      text: null,
      world: null,
    });
  },

  async "bytes and structs are taken from any array that can hold them"() {
    const back = await mirror({
      bytes: Uint8Array.of(9).buffer,
      vertices: Float32Array.of(1, 2, 3),
    });
    assert.deepEqual(
      [[...back.bytes], [...new Float32Array(back.vertices.buffer)]],
      [[9], [1, 2, 3]],
    );
  },

  async "[browser] an ImageData goes in, whole or as its data, and one can be made of the response"() {
    for (const pick of [(image) => image, (image) => image.data]) {
      const context = new OffscreenCanvas(2, 1).getContext("2d");
      context.fillStyle = "#102030";
      context.fillRect(0, 0, 2, 1);
      const image = context.getImageData(0, 0, 2, 1);
      await mirror({ bytes: pick(image) });
      assert.equal(image.data.length, 8);
      const { bytes } = await mirror({ bytes: transfer(pick(image)) });
      assert.equal(image.data.length, 0);
      assert.deepEqual(
        [...new ImageData(new Uint8ClampedArray(bytes.buffer), 2).data.subarray(4)],
        [16, 32, 48, 255],
      );
    }
  },

  async "a value that does not fit is refused with its path, and nothing is detached"() {
    const pool = await openPool();
    const ring = { label: "", children: [] };
    ring.children.push(ring);
    for (const [request, message] of [
      [{ smal: 1 }, 'unknown field "smal"; the nearest is "small"'],
      [{ small: 128 }, "small: expected an integer from -128 to 127, found 128"],
      [{ medium: 1.5 }, "medium: expected an integer from 0 to 4294967295, found 1.5"],
      [{ huge: -1n }, "huge: expected an integer from 0 to 18446744073709551615"],
      [{ big: 2 ** 60 }, "a bigint past 2^53"],
      [{ single: 1e39 }, "single: expected a 32-bit float"],
      [{ real: "1" }, "real: expected a number, found a string"],
      [{ pair: [1] }, "pair: expected an array of 2, found one of 1"],
      [{ either: [3, 0] }, "either: expected an alternative from 0 to 2, found 3"],
      [{ byName: { a: 1 } }, "byName: expected a Map, found Object"],
      [
        { tree: { label: "", children: [{ label: "" }] } },
        'tree.children[0]: missing field "children"',
      ],
      [{ tree: ring }, "nested more than 128 deep"],
      [{ floats: [new Float64Array(1)] }, "floats[0]: expected Float32Array, found Float64Array"],
      [
        { vertices: new Float32Array(4) },
        "vertices: expected items of 12 bytes, found 16 bytes in all",
      ],
      [{ longs: [1n] }, "longs: expected BigInt64Array, found Array"],
    ]) {
      const bytes = transfer(new Uint8Array(4));
      const error = await failureOf(pool.run("web.mirror", { bytes, ...request }));
      assert.equal(error.code, "bad_payload");
      assert.include(error.message, message);
      assert.equal(bytes.length, 4);
    }
    const huge = await failureOf(pool.run("web.mirror", { bytes: new Uint8Array(2 ** 30) }));
    assert.include(huge.message, "larger than 1 GiB");
    assert.equal(await pool.run("test.ticket", {}), 1);
  },

  async "a shared value reaches a worker once, and again after its death"() {
    const pool = await openPool();
    const numbers = Int32Array.of(1, 2, 3);
    const table = pool.share(numbers);
    const sum = (...tables) => pool.run("test.sumShared", { tables });
    const first = await sum(table, null, table);
    numbers[0] = 100;
    // Had the first been dropped, this one would take its memory.
    await sum(pool.share(Int32Array.of(4, 5, 6)));
    assert.deepEqual([first.sum, await sum(table)], [12, { sum: 6, address: first.address }]);
    await failureOf(pool.run("web.mishap", "trap"));
    const afterDeath = sum(table);
    table.release();
    assert.equal((await afterDeath).sum, 6);
    assert.include(
      (await failureOf(sum(table))).message,
      "tables[0]: the shared value has been released",
    );
    assert.equal(numbers.length, 3);
  },

  async "shared values nest, serve several workers, and count against the cache's budget"() {
    const pool = await openPool({ workers: 2, sharedCacheBytes: 1000 });
    const chunks = [1, 2].map((value) => pool.share(new Float32Array(1000).fill(value)));
    const worlds = [pool.share(chunks), pool.share([chunks[1]])];
    const jobs = [0, 1, 0, 1, 0, 1].map((index) =>
      pool.run("web.mirror", { world: worlds[index] }),
    );
    const seen = (await Promise.all(jobs)).map(({ world }) =>
      world.map((chunk) => chunk[999]).join(),
    );
    assert.deepEqual(seen, ["1,2", "2", "1,2", "2", "1,2", "2"]);
  },
};
