import { createPool } from "offstage";
import universe from "offstage/universe";

const surface = {
  seed: "0123456789abcdef0123456789abcdef",
  maxElevation: 5000,
  roughness: 3,
  grammar: {
    meanRadius: 1e6,
    gravity: 1,
    air: 0,
    temperature: 250,
    iciness: 0,
    erosion: 0,
    craterDensity: 0,
    drainage: 0,
    shares: { continents: 0, belts: 0, volcanoes: 0, relief: 1, ice: 0, craters: 0 },
  },
};

export async function describeTile() {
  const pool = await createPool(universe, { workers: 1 });
  const request = { region: { face: 4, level: 2, i: 1, j: 2 }, resolution: 5 };
  const tile = await pool.run("universe.generateHeightfield", { surface, request });
  const relief = tile.maxElevation > tile.minElevation ? "with relief" : "flat";
  return `${tile.elevations.constructor.name} of ${tile.elevations.length}, ${relief}`;
}
