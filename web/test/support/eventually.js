// For Node and for pages.

export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/** Tries a check again until it holds. After a minute its failure stands. */
export async function eventually(check) {
  for (const end = performance.now() + 60_000; ; await sleep(20)) {
    try {
      return await check();
    } catch (error) {
      if (performance.now() > end) throw error;
    }
  }
}
