// A visitor's edits, kept in their browser with the digest of the publication that they change.

import { SITE } from "./invitations.js";

/** @typedef {Record<string, string>} Edits Texts by file. */
/** @typedef {{ edits: Edits, playable: Edits }} Kept `playable` are the latest that had no error. */

const PREFIX = `edits ${SITE} `;

/** @param {string} key @returns {Kept} */
const read = (key) => JSON.parse(localStorage.getItem(key) ?? '{ "edits": {}, "playable": {} }');

export class KeptEdits {
  /** @param {string} digest */
  constructor(digest) {
    this.key = PREFIX + digest;
  }

  read = () => read(this.key);

  /** Throws if the browser has no room. @param {Kept} kept */
  write(kept) {
    localStorage.setItem(this.key, JSON.stringify(kept));
  }

  #olderKeys = () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX) && key !== this.key);

  /** The files that were edited under earlier publications, with their texts. */
  older = () => this.#olderKeys().flatMap((key) => Object.entries(read(key).edits));

  dropOlder() {
    for (const key of this.#olderKeys()) localStorage.removeItem(key);
  }
}
