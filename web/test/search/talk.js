// The bare protocol, in a page or in Node, with none of the package's client.

const isFinal = ({ type }) => type !== "loading" && type !== "progress";

export function talkTo(worker) {
  const heard = [];
  const listeners = new Set();
  const hear = (message) => {
    heard.push(message);
    for (const listener of listeners) listener(message);
  };
  if (worker.on) worker.on("message", hear);
  else worker.onmessage = ({ data }) => hear(data);
  const until = (holds) =>
    new Promise((resolve) => listeners.add((message) => holds(message) && resolve(message)));
  let lastId = 0;

  /** Posts them all at once, with ids, and gives their final replies. */
  const askAll = (messages) =>
    Promise.all(
      messages.flatMap((message) => {
        if (message.type === "cancel") return worker.postMessage(message) ?? [];
        const id = ++lastId;
        worker.postMessage({ ...message, id });
        return until((reply) => reply.id === id && isFinal(reply));
      }),
    );

  return {
    askAll,
    ask: async (message) => (await askAll([message]))[0],
    /** Posts the others once the first has made progress. */
    async interrupt([first, ...others]) {
      const replies = askAll([first]);
      await Promise.race([replies, until(({ type }) => type === "progress")]);
      return (await Promise.all([replies, askAll(others)])).flat();
    },
    heard: async () => heard,
    lastId: async () => lastId,
    end: async () => void worker.terminate(),
  };
}
