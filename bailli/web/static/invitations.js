// The tables that this browser has opened, with their links.

/** @import { Invitation } from "./payloads.js" */

const MOST_REMEMBERED = 30;

/** Newest first. @returns {(Invitation & { at: number })[]} */
export const invitations = () => JSON.parse(localStorage.getItem("tables") ?? "[]");

/** Only the host's link has one. @param {{ name: string, token: string }} link */
export const findInvitation = ({ name, token }) =>
  invitations().find((known) => known.table === name && known.links[0].token === token);

/** @param {Invitation} invitation */
export function remember(invitation) {
  const others = invitations().filter((known) => known.table !== invitation.table);
  const all = [{ ...invitation, at: Date.now() }, ...others];
  localStorage.setItem("tables", JSON.stringify(all.slice(0, MOST_REMEMBERED)));
}

/** @param {string} table @param {string} token */
export const tableUrl = (table, token) => `${location.origin}${location.pathname}#${table}/${token}`;
