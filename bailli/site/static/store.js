// The records of this browser's tables, in one log that all its tabs add to.

/** A table's name with its next record, or with null once it is removed. @typedef {[string, object | null]} Entry */

const LOG = "log";

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

export class Store {
  /** The key of the latest entry that this tab knows of. */
  #seen = 0;

  /** @param {IDBDatabase} database */
  constructor(database) {
    this.database = database;
  }

  /** @param {string} site */
  static async open(site) {
    const request = indexedDB.open(`bailli /${site}`, 1);
    request.onupgradeneeded = () =>
      request.result.createObjectStore(LOG, { keyPath: "key", autoIncrement: true }).createIndex("table", "table");
    return new Store(await done(request));
  }

  /** What has been added since this tab last looked. @returns {Promise<Entry[]>} */
  async news() {
    const found = await done(this.database.transaction(LOG).objectStore(LOG).getAll(this.#unseen()));
    this.#seen = found.at(-1)?.key ?? this.#seen;
    return found.map(({ table, record }) => [table, record]);
  }

  #unseen = () => IDBKeyRange.lowerBound(this.#seen, true);

  /** All or none. It gives false if another tab has added something meanwhile. @param {Entry[]} entries */
  async add(entries) {
    const transaction = this.database.transaction(LOG, "readwrite", { durability: "strict" });
    const log = transaction.objectStore(LOG);
    const committed = new Promise((resolve) => {
      transaction.oncomplete = () => resolve(null);
      transaction.onabort = () => resolve(transaction.error ?? new Error("aborted"));
    });
    if (await done(log.count(this.#unseen()))) return false;
    let latest = this.#seen;
    for (const [table, record] of entries) {
      if (!record) for (const key of await done(log.index("table").getAllKeys(table))) log.delete(key);
      latest = Number(await done(log.add({ table, record })));
    }
    const error = await committed;
    if (error) throw error;
    this.#seen = latest;
    return true;
  }
}
