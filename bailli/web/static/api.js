// Requests to the server.

/** @import { Refusal } from "./payloads.js" */
/** @import { SiteRoutes } from "./site_payloads.js" */

/** @typedef {import("./payloads.js").Routes & SiteRoutes} Routes */

export class Refused extends Error {
  /** @param {number} status @param {string} reason */
  constructor(status, reason) {
    super(reason);
    this.status = status;
  }
}

/**
 * The query or the body that a route takes.
 * @template {keyof Routes} R
 * @typedef {Omit<Routes[R], "answer"> & { signal?: AbortSignal }} Input
 */

/** @typedef {{ [name: string]: string | string[] | number | boolean | null }} Query */

/** A null is left out, and a list repeats its name. @param {Query} query */
function queryString(query) {
  const pairs = Object.entries(query).flatMap(([name, value]) => [value ?? []].flat().map((one) => [name, `${one}`]));
  return pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : "";
}

/** @typedef {{ query?: Query, body?: object, signal?: AbortSignal }} AnyInput */
/** @typedef {{ name?: string, token?: string }} Target The `{name}` in the path, and the token of a table's link. */

/** @param {string} route @param {AnyInput} input @param {Target} target @returns {Promise<unknown>} */
async function overHttp(route, { query = {}, body, signal }, { name = "", token }) {
  const [method, path] = route.split(" ");
  const response = await fetch(`api/${path.replace("{name}", encodeURIComponent(name))}${queryString(query)}`, {
    method,
    headers: {
      "Content-Type": "application/json",
      ...(token && { Authorization: `Bearer ${encodeURIComponent(token)}` }),
    },
    body: body && JSON.stringify(body),
    signal,
  });
  if (response.ok) return response.json();
  /** @type {Partial<Refusal>} */
  const { reason = response.statusText } = await response.json().catch(() => ({}));
  throw new Refused(response.status, reason);
}

/** What answers the page. A published site has no server, and puts its own engine here before the page loads. */
export const backEnd = {
  send: overHttp,
  isInThePage: false,
  /** Where each of the designer's pictures is, if not at its name. @type {Record<string, string>} */
  pictures: {},
};

/**
 * Throws `Refused` if the answer is an error.
 * @template {keyof Routes} R
 * @param {R} route
 * @param {Input<R>} input
 * @param {Target} [target]
 * @returns {Promise<Routes[R]["answer"]>}
 */
export const request = (route, input, target = {}) =>
  /** @type {Promise<Routes[R]["answer"]>} */ (backEnd.send(route, input, target));
