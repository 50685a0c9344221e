// The worker that stands in for a server: it runs the tables and their bots, and stores each change before it answers.

/** @import { Manifest } from "./manifest.js" */
import { fetchPart, serve, startPython, unpack } from "./python.js";
import { Store } from "./store.js";

/** @typedef {{ route: string, name: string, query: Record<string, unknown>, body: object }} Request */
/** @typedef {{ body?: any, status?: number, reason?: string }} Reply */

const LONGEST_WAIT = 1000; // milliseconds; another tab's move shows within this
const LONGEST_BURST = 300;
const LEARNERS = ["learned", "expert"];

/** @type {any} */
let python;
/** @type {any} */
let answers;
/** @type {Store} */
let store;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
/** @type {Promise<void> | undefined} */
let learning;
const changes = new EventTarget();

/** @param {number} milliseconds @param {EventTarget} [unless] */
const sleep = (milliseconds, unless) =>
  new Promise((resolve) => {
    setTimeout(resolve, milliseconds);
    unless?.addEventListener("change", resolve, { once: true });
  });

/** @param {Request} request @returns {Promise<Reply>} */
async function answerNow(request) {
  answers.note(JSON.stringify(await store.news()), true, false);
  const { unstored, ...reply } = JSON.parse(answers.answer(JSON.stringify(request)));
  if (unstored.length === 0) return reply;
  const isStored = await store.add(unstored).catch(() => null);
  answers.note(JSON.stringify(unstored), Boolean(isStored), true);
  if (isStored === null) return { status: 507, reason: "" };
  return isStored ? reply : answerNow(request);
}

/** One at a time. @param {Request} request */
function answer(request) {
  const reply = queue.then(() => answerNow(request));
  queue = reply.catch(() => {});
  return reply;
}

/** NumPy is large, so it is fetched only when a bot needs it. */
async function loadTrainedBot() {
  const [numpy, bot] = await Promise.all([fetchPart("numpy.zip"), fetchPart("trained.bot")]);
  unpack(python, numpy);
  python.pyimport("importlib").invalidate_caches();
  answers.take_trained_bot(python.toPy(bot));
}

/** Until the table has changed, or for a while. Bots move meanwhile, so they play only for a page. @param {Request} request */
async function wait(request) {
  /** @param {string} action */
  const ask = (action) => answer({ ...request, route: `POST tables/{name}/${action}` });
  const began = Date.now();
  let reply = await ask("stamp");
  if (reply.body?.stamp !== request.query.stamp) return reply;
  if (!reply.body.bot) return sleep(LONGEST_WAIT, changes).then(() => ask("stamp"));
  do {
    if (LEARNERS.includes(reply.body.bot)) {
      learning ??= loadTrainedBot().catch(() => {
        learning = undefined;
      });
      await learning;
    }
    await sleep(1000 * reply.body.pace);
    reply = await ask("bot");
  } while (reply.body?.bot && Date.now() - began < LONGEST_BURST);
  return reply;
}

serve({
  /** @param {Manifest} manifest @param {string} site */
  async start(manifest, site) {
    [[python, answers], store] = await Promise.all([
      startPython(manifest, "bailli.site.answers.Answers"),
      Store.open(site),
    ]);
  },

  /** @param {Request} request */
  async request(request) {
    if (request.route.endsWith("/wait")) return wait(request);
    const reply = await answer(request);
    if (request.route.startsWith("POST")) changes.dispatchEvent(new Event("change"));
    return reply;
  },
});
