// Call a function in a worker, so that nothing the engine does can freeze the page.

/** Gives the means to call the worker's functions by name. @param {string} script */
export function startWorker(script) {
  const worker = new Worker(new URL(script, import.meta.url), { type: "module" });
  /** @type {Map<number, { resolve(result: unknown): void, reject(error: Error): void }>} */
  const waiting = new Map();
  let calls = 0;
  worker.onmessage = ({ data: { id, result, error } }) => {
    if (error === undefined) waiting.get(id)?.resolve(result);
    else waiting.get(id)?.reject(new Error(error));
    waiting.delete(id);
  };
  worker.onerror = (event) => {
    for (const { reject } of waiting.values()) reject(new Error(event.message ?? script));
  };
  /** @param {string} name @param {unknown[]} values @returns {Promise<any>} */
  return (name, ...values) =>
    new Promise((resolve, reject) => {
      waiting.set(++calls, { resolve, reject });
      worker.postMessage({ id: calls, name, values });
    });
}
