// What browser.js runs in its page. The worker is timed from here, as its user would see it.

import { wrap } from "../../node_modules/comlink/dist/esm/comlink.mjs";
import { SearchClient } from "../../web/dist/search/index.js";

const batches = [32, 64, 128, 256, 512];
const searchS = 0.6;
const peerS = 0.15;
const cancels = 300;

async function bestBatch(peer) {
  const rates = batches.map(() => 0);
  for (let round = 0; round < 5; ++round) {
    for (const [index, batch] of batches.entries()) {
      rates[index] += await peer.evalsPerSecond(batch, 0.08);
    }
  }
  return batches[rates.indexOf(Math.max(...rates))];
}

async function measureSpeed(client, peer, setups) {
  // The browser compiles both for speed only once they have run for a while.
  await peer.evalsPerSecond(16, 1);
  await client.request("search", { setup: setups[0], budgetS: 1 });
  const batch = await bestBatch(peer);

  const sum = { raw: 0, seconds: 0, open: 0, proven: 0, evals: 0 };
  for (const setup of setups) {
    sum.raw += (await peer.evalsPerSecond(batch, peerS)) / setups.length;
    const began = performance.now();
    // A seed empties the tree and the cache.
    const request = { setup, budgetS: searchS, seed: 1, stats: true };
    const { search } = await client.request("search", request);
    sum.seconds += (performance.now() - began) / 1000;
    sum.open += search.sims - search.provenSims;
    sum.proven += search.provenSims;
    sum.evals += search.evals;
  }
  return {
    browserRawEvalsPerSecond: sum.raw,
    browserRawBatch: batch,
    browserSimsPerSecond: sum.open / sum.seconds,
    browserProvenSimsPerSecond: sum.proven / sum.seconds,
    browserEvalsPerSecond: sum.evals / sum.seconds,
    browserEvalsVsRawEvals: sum.evals / sum.seconds / sum.raw,
  };
}

async function measureCancels(client, setups) {
  const waits = [];
  for (let round = 0; round < cancels; ++round) {
    const setup = setups[round % setups.length];
    const analysis = client.request("analyze", { setup, budgetS: 60 });
    await new Promise((resolve) => setTimeout(resolve, (round * 37) % 53));
    const began = performance.now();
    client.interrupt();
    await analysis;
    waits.push(performance.now() - began);
  }
  waits.sort((a, b) => a - b);
  const quantile = (share) => waits[Math.ceil(share * cancels) - 1];
  return { browserCancelP50Ms: quantile(0.5), browserCancelP99Ms: quantile(0.99) };
}

export async function measure({ modelUrl, backend, setups, encodings }) {
  const client = new SearchClient();
  await client.request("init", { modelUrl, backends: [backend] });
  const peer = wrap(new Worker(new URL("browser_peer.js", import.meta.url), { type: "module" }));
  await peer.open({ modelUrl, backend, encodings });
  const speed = await measureSpeed(client, peer, setups);
  return { ...speed, ...(await measureCancels(client, setups)) };
}
