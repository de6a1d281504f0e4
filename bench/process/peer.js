// node peer.js piscina|tinypool IN_FLIGHT SECONDS [OPTION=VALUE...]
// Prints how many empty jobs a second one worker completes, after a warm-up of the same length.

import { performance } from "node:perf_hooks";
import process from "node:process";

const [name, inFlight, seconds, ...settings] = process.argv.slice(2);

function parseSetting(setting) {
  const [option, text] = setting.split("=");
  return [option, /^(\d+|true|false)$/.test(text) ? JSON.parse(text) : text];
}

const { default: Pool } = await import(name);
const pool = new Pool({
  filename: import.meta.resolve("./task.js"),
  minThreads: 1,
  maxThreads: 1,
  ...Object.fromEntries(settings.map(parseSetting)),
});

async function jobsPerSecond() {
  const start = performance.now();
  const stopAt = start + 1000 * Number(seconds);
  let jobs = 0;
  async function keepOneInFlight() {
    while (performance.now() < stopAt) {
      const number = ++jobs;
      if ((await pool.run(number)) !== number) throw new Error("a job gave a wrong answer");
    }
  }
  await Promise.all(Array.from({ length: Number(inFlight) }, keepOneInFlight));
  return (1000 * jobs) / (performance.now() - start);
}

await jobsPerSecond();
process.stdout.write(`${await jobsPerSecond()}\n`);
await pool.destroy();
