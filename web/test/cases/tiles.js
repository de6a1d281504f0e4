import universe from "../../dist/universe.js";
import { closeAll, openPool } from "./helpers.js";

const bitsOf = (floats) => [...new Uint32Array(floats.buffer)];

/** Descents to each kind of body and to a map, with each request as `offstage run` takes it. */
export async function tilesFromWasm() {
  const [maker, pool] = [await openPool(), await openPool({ workers: 2 }, universe)];
  const surfaces = await Promise.all([0, 1, 2, 3].map((kind) => maker.run("web.surface", kind)));
  const map = {
    width: 16,
    height: 8,
    samples: Array.from({ length: 128 }, (_, at) => (at * at * 7919) % 65536),
  };
  surfaces.push({
    ...surfaces[1],
    elevationMap: map,
    elevationRange: { black: -4000, white: 4000 },
  });
  const shared = pool.share({ ...map, samples: Uint16Array.from(map.samples) });

  const tiles = surfaces.flatMap((surface) =>
    [0, 2, 7, 12, 17, 24].map(async (level, face) => {
      const region = {
        face,
        level,
        i: Math.floor(0.3 * 2 ** level),
        j: Math.floor(0.8 * 2 ** level),
      };
      const request = { surface, request: { region, resolution: 33 } };
      const sent = {
        ...request,
        surface: { ...surface, elevationMap: surface.elevationMap && shared },
      };
      const { elevations, water, cover } = await pool.run("universe.generateHeightfield", sent);
      return {
        request,
        bits: { elevations: bitsOf(elevations), water: bitsOf(water), cover: [...cover] },
      };
    }),
  );
  return Promise.all(tiles).finally(closeAll);
}
