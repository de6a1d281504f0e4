// For Node and for pages.

export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/** Tries a check again until it holds. After `seconds` its failure stands. */
export async function eventually(check, seconds = 30) {
  for (const end = performance.now() + 1000 * seconds; ; await sleep(20)) {
    try {
      return await check();
    } catch (error) {
      if (performance.now() > end) throw error;
    }
  }
}
