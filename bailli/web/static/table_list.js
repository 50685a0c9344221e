// The first page's list of the tables that this browser has opened.

/** @import { KnownTable } from "./invitations.js" */
/** @import { Summary } from "./payloads.js" */
import { Refused, request } from "./api.js";
import { button, h } from "./elements.js";
import { confirm } from "./forms.js";
import { _, language, languageTag, translate } from "./i18n.js";
import { forget, knownTables, tableUrl } from "./invitations.js";

/** @param {Summary} summary */
function progress({ verdict, to_move, players, seats, steps }) {
  if (verdict || to_move === null) return verdict;
  const turn = seats.includes(to_move) ? _("Your move, {}", players[to_move]) : _("Waiting for {}", players[to_move]);
  return [_("Move {}", steps), turn].join(" · ");
}

/** A table's state is asked for when its row comes into sight, since the server may have to replay its game. */
export class TableList {
  /** By token. A text is the reason why there is no summary. @type {Map<string, Summary | string>} */
  #summaries = new Map();
  /** @type {WeakMap<Element, KnownTable>} */
  #rows = new WeakMap();
  #watcher = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) this.#ask(this.#rows.get(target));
  });

  /** @param {(work: () => Promise<void>) => void} run Shows the outcome of some work. @param {() => void} render */
  constructor(run, render) {
    this.run = run;
    this.render = render;
  }

  /** @param {KnownTable} [known] */
  async #ask(known) {
    if (!known || this.#summaries.has(this.#id(known))) return;
    this.#summaries.set(this.#id(known), "…");
    const target = { name: known.table, token: known.links[0].token };
    const answer = await request("GET tables/{name}/summary", { query: { language } }, target).catch((error) =>
      error instanceof Refused ? translate(error.message) : _("That did not get through."),
    );
    this.#summaries.set(this.#id(known), answer);
    this.render();
  }

  /** @param {KnownTable} known */
  #id = ({ table, links }) => `${table}/${links[0].token}`;

  /** @param {KnownTable} known @param {Summary | null} summary */
  #removal({ table, links: [{ token }] }, summary) {
    const drop = async () => forget(table, token);
    const remove = async () => {
      await request("POST tables/{name}/remove", {}, { name: table, token });
      await drop();
    };
    const question = _("This deletes the game for every player, and cannot be undone.");
    if (!summary?.is_host) return button(`forget ${table}`, _("Forget"), () => this.run(drop), { class: "quiet" });
    const ask = () => confirm(_("Remove"), question, () => this.run(remove));
    return button(`remove ${table}`, _("Remove"), ask, { class: "quiet" });
  }

  /** @param {KnownTable} known */
  #row(known) {
    const answer = this.#summaries.get(this.#id(known)) ?? "…";
    const summary = typeof answer === "string" ? null : answer;
    /** @param {Element | null} element */
    const ref = (element) => {
      if (!element) return;
      this.#rows.set(element, known);
      this.#watcher.observe(element);
    };
    const when = new Date(known.at).toLocaleString(languageTag(language), { dateStyle: "short", timeStyle: "short" });
    return h(
      "div.known-table",
      { key: this.#id(known), ref },
      h("a", { href: tableUrl(known.table, known.links[0].token) }, summary?.title ?? known.title),
      h("small", {}, when),
      h("span", {}, summary ? [summary.players.join(", "), h("br"), progress(summary)] : answer),
      answer !== "…" && this.#removal(known, summary),
    );
  }

  draw() {
    const rows = knownTables().map((known) => this.#row(known));
    return rows.length > 0 && h("section.sheet", {}, h("h2", {}, _("Your tables")), h("div.list", {}, rows));
  }
}
