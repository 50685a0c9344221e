// The tables that this browser has opened.

/** @typedef {{ table: string, title: string, links: { token: string }[], at: number }} KnownTable */

/** One host may publish several sites, which share its storage. */
export const SITE = location.pathname.replace(/index\.html$/, "").slice(1);
const KEY = `tables${SITE}`;

/** Newest first. The first of its links is the one that opened it. @returns {KnownTable[]} */
export const knownTables = () => JSON.parse(localStorage.getItem(KEY) ?? "[]");

/** @param {string} table @param {string} token */
const others = (table, token) =>
  knownTables().filter((known) => known.table !== table || known.links[0].token !== token);

/** @param {string} table @param {string} token @param {string} title */
export function remember(table, token, title) {
  const all = [{ table, title, links: [{ token }], at: Date.now() }, ...others(table, token)];
  localStorage.setItem(KEY, JSON.stringify(all));
}

/** @param {string} table @param {string} token */
export function forget(table, token) {
  localStorage.setItem(KEY, JSON.stringify(others(table, token)));
}

/** @param {string} table @param {string} token */
export const tableUrl = (table, token) => new URL(`#${table}/${token}`, location.href).href;
