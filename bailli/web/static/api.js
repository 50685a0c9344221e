// Requests to the server.

/** @import { Refusal, Routes } from "./payloads.js" */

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

/**
 * Throws `Refused` if the server answers with an error.
 * @template {keyof Routes} R
 * @param {R} route
 * @param {Input<R>} input
 * @param {{ name?: string, token?: string }} [target] The `{name}` in the path, and the token of a table's link.
 * @returns {Promise<Routes[R]["answer"]>}
 */
export async function request(route, input, { name = "", token } = {}) {
  const [method, path] = route.split(" ");
  /** @type {{ query?: Query, body?: object, signal?: AbortSignal }} */
  const { query = {}, body, signal } = input;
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
