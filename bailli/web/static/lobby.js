// The first page: set up a table, open a playthrough, or go back to a table.

/** @import { Catalogue, GameSettings, Invitation, NewTable, OptionForm } from "./payloads.js" */
import { backEnd, request } from "./api.js";
import { h } from "./elements.js";
import { botSelect, chosenBots, field, languageMenu, openDialog, select } from "./forms.js";
import { _, language, translate } from "./i18n.js";
import { tableUrl } from "./invitations.js";
import { TableList } from "./table_list.js";
import { picture, tintStyle } from "./tokens.js";
import { render } from "./vendor/preact.module.js";

const NAMES = ["Ada", "Ben", "Cleo", "Dev", "Elsa", "Finn"];

const RETRY = 1500; // milliseconds

const SKYLINE = {
  trees: "#2f7040",
  cottage: "#b5533a",
  mill: "#8a5a2b",
  fort: "#3d5a80",
  stall: "#a2452f",
  spire: "#667079",
};

/** A name may hold spaces, hyphens and apostrophes, but no full stop. @param {string} name */
const seatName = (name) => name.replace(/\.(-?)/g, (_, hyphen) => hyphen || " ").trim();

/** @param {Invitation} invitation */
function goToTable(invitation) {
  location.href = tableUrl(invitation.table, invitation.links[0].token);
}

/** @param {number} seat @param {string[]} bots @param {string} rival */
function seatRow(seat, bots, rival) {
  const [defaultValue, label] = [NAMES[seat] ?? `p${seat + 1}`, _("Seat {}", seat + 1)];
  const name = h("input", { name: "seat", defaultValue, maxLength: 24, required: true, "aria-label": label });
  return h("div.field", {}, name, botSelect(seat, bots, seat ? rival : ""));
}

/** @param {string} option @param {string} value @param {OptionForm} [form] */
function optionRow(option, value, { label, range, choices } = { label: option, range: null, choices: [] }) {
  const name = `option:${option}`;
  const isFlag = value === "yes" || value === "no";
  const listed = isFlag ? Object.entries({ yes: _("yes"), no: _("no") }) : choices;
  const control = listed.length > 0 ? select({ name }, listed, value) : h("input", { name, defaultValue: value });
  const limits = range && _("{} to {}", ...range);
  return field(limits ? `${label} (${limits})` : label, control);
}

/** @param {Element} root */
const controlsOf = (root) =>
  [...root.querySelectorAll("select"), ...root.querySelectorAll("input")].filter((control) => control.form);

/** The form's controls keep what is typed in them. The lobby holds only what decides which controls there are. */
class Lobby {
  /** Of the game whose controls are shown. @type {GameSettings & { name: string } | null} */
  #settings = null;
  #game = "";
  #seatCount = 0;
  #canStart = false;
  #problem = "";
  #tables = new TableList(
    (work) => this.#run(work),
    () => this.#render(),
  );

  /** @param {HTMLElement} root @param {Catalogue} catalogue @param {AbortSignal} leaving */
  constructor(root, catalogue, leaving) {
    this.leaving = leaving;
    this.root = root;
    this.catalogue = catalogue;
  }

  /** Render before and after the work, and show its error. @param {() => Promise<void>} work */
  async #run(work) {
    this.#problem = "";
    const done = work();
    this.#render();
    try {
      await done;
    } catch (error) {
      this.#problem = translate(error instanceof Error ? error.message : `${error}`);
    }
    this.#render();
    if (this.#problem) this.root.querySelector(".problem")?.scrollIntoView({ block: "nearest" });
  }

  /** Switching the language reloads the page, which must not lose what was typed. @param {string} name */
  async open(name) {
    /** @type {{ game: string, count: number, values: string[], language: string } | null} */
    const kept = JSON.parse(sessionStorage.getItem("form") ?? "null");
    sessionStorage.removeItem("form");
    const keep = () => {
      const values = controlsOf(this.root).map((control) => control.value);
      sessionStorage.setItem("form", JSON.stringify({ game: this.#game, count: this.#seatCount, values, language }));
    };
    addEventListener("pagehide", keep, { signal: this.leaving });
    const isKept = kept && kept.language !== language && kept.game in this.catalogue.games;
    await this.#chooseGame(isKept ? kept.game : name);
    if (!isKept || !this.#canStart) return;
    this.#seatCount = kept.count;
    this.#render();
    for (const [index, control] of controlsOf(this.root).entries()) control.value = kept.values[index] ?? control.value;
  }

  /** Until a faulty rule file is mended. @param {string} name */
  async #retry(name) {
    if (name !== this.#game || this.#canStart || this.leaving.aborted) return;
    const isMended = await request("GET games/{name}", { query: {} }, { name }).catch(() => false);
    if (isMended && name === this.#game) this.#chooseGame(name);
    else setTimeout(() => this.#retry(name), RETRY);
  }

  /** @param {string} name */
  #chooseGame(name) {
    return this.#run(async () => {
      this.#game = name;
      this.#canStart = false;
      const settings = await request("GET games/{name}", { query: { language } }, { name }).catch((error) => {
        setTimeout(() => this.#retry(name), RETRY);
        throw error;
      });
      if (name !== this.#game) return;
      this.catalogue.games[name] = settings.title;
      this.#settings = { ...settings, name };
      this.#seatCount = settings.players ?? settings.fewest;
      this.#canStart = true;
    });
  }

  /** @param {HTMLFormElement} form */
  async #start(form) {
    if (!this.#settings) return;
    const { defaults, options } = this.#settings;
    const [data, bots] = [new FormData(form), chosenBots(form)];
    /** @type {[string, string][]} */
    const typed = Object.keys({ ...defaults, ...options }).map((name) => [name, `${data.get(`option:${name}`)}`]);
    /** @type {NewTable} */
    const body = {
      game: this.#game,
      seats: data.getAll("seat").map((name, seat) => ({ name: seatName(`${name}`), bot: bots[seat] })),
      options: Object.fromEntries(typed.filter(([name, value]) => value !== defaults[name])),
      shared: data.get("sharing") === "screen",
      pace: Number(data.get("pace")),
    };
    localStorage.setItem("game", this.#game);
    // A double click must not open two tables.
    this.#canStart = false;
    try {
      goToTable(await request("POST tables", { query: { language }, body }));
    } catch (error) {
      this.#canStart = true;
      throw error;
    }
  }

  /** @param {string} text @param {number | null} scenario */
  async #load(text, scenario) {
    const answer = await request("POST load", { body: { text, scenario } });
    if (!("scenarios" in answer)) return goToTable(answer);
    const buttons = answer.scenarios.map((title, index) => {
      const onClick = () => {
        dialog.close();
        this.#run(() => this.#load(text, index));
      };
      return h("button", { onClick }, title);
    });
    const dialog = openDialog(_("Which scenario?"), h("div.list", {}, buttons));
  }

  /** @param {HTMLInputElement} input */
  async #openFile(input) {
    const text = await input.files?.[0]?.text();
    input.value = "";
    if (text !== undefined) await this.#load(text, null);
  }

  /** @param {GameSettings & { name: string }} settings */
  #gameControls({ name, fewest, most, defaults, options, forms, own_bots, has_secrets }) {
    const counts = [...Array(most - fewest + 1).keys()].map((more) => [`${fewest + more}`, `${fewest + more}`]);
    /** @param {{ currentTarget: HTMLSelectElement }} event */
    const onChange = (event) => {
      this.#seatCount = Number(event.currentTarget.value);
      this.#render();
    };
    const bots = [...this.catalogue.bots, ...own_bots];
    const seats = [...Array(this.#seatCount).keys()].map((seat) =>
      seatRow(seat, bots, has_secrets ? "ismcts" : "mcts"),
    );
    const typed = Object.entries({ ...defaults, ...options });
    // The keys reset the count and the options when the game changes. The seats stay as they were typed.
    return [
      h(
        "div",
        { key: `count ${name}` },
        field(_("Players"), select({ id: "count", onChange }, counts, `${this.#seatCount}`)),
      ),
      h("div", { key: "seats" }, seats),
      h(
        "div",
        { key: `options ${name}` },
        typed.map(([option, value]) => optionRow(option, value, forms[option])),
      ),
    ];
  }

  #newGameForm() {
    /** @param {{ currentTarget: HTMLSelectElement }} event */
    const onChange = (event) => this.#chooseGame(event.currentTarget.value);
    /** @param {Event & { currentTarget: HTMLFormElement }} event */
    const onSubmit = (event) => {
      event.preventDefault();
      this.#run(() => this.#start(event.currentTarget));
    };
    const [{ isInThePage }, hasSecrets] = [backEnd, this.#settings?.has_secrets];
    const links = isInThePage ? _("by sending a link back and forth") : _("each by their own link");
    const sharing = Object.entries({ screen: _("on this screen"), ...(!(isInThePage && hasSecrets) && { links }) });
    const caution = _(
      "This game has secrets. The whole game runs in this browser, so a determined player can read them. To play from several places with secrets that hold, use “bailli serve”.",
    );
    const games = Object.entries(this.catalogue.games);
    const paces = [
      ["0.5", _("slowly enough to follow")],
      ["0", _("at once")],
    ];
    return h(
      "form.sheet",
      { onSubmit },
      h("h2", {}, _("New game")),
      !isInThePage && field(_("Game"), select({ id: "game", onChange }, games, this.#game)),
      this.#settings && this.#gameControls(this.#settings),
      field(_("People play"), select({ id: "sharing", name: "sharing" }, sharing, "screen")),
      field(_("Bots play"), select({ id: "pace", name: "pace" }, paces, "0.5")),
      isInThePage && hasSecrets && h("p.reason", {}, caution),
      h("button.primary", { id: "start", disabled: !this.#canStart }, _("Start")),
    );
  }

  #fileForm() {
    const title = _("Open a .play file");
    /** @param {{ currentTarget: HTMLInputElement }} event */
    const onChange = (event) => this.#run(() => this.#openFile(event.currentTarget));
    return h(
      "section.sheet",
      {},
      h("h2", {}, title),
      h("p", {}, _("Step through a playthrough, or go on with a saved game.")),
      h("input", { id: "file", type: "file", accept: ".play", "aria-label": title, onChange }),
    );
  }

  #render() {
    const skyline = Object.entries(SKYLINE).map(([name, tint]) => h("div", { style: tintStyle(tint) }, picture(name)));
    const title = backEnd.isInThePage ? Object.values(this.catalogue.games)[0] : "bailli";
    if (!this.leaving.aborted) document.title = title;
    const page = [
      h("header.bar", {}, h("h1", {}, title), h("nav", {}, languageMenu())),
      h(
        "main.lobby",
        {},
        h("div.skyline", {}, skyline),
        h("pre.problem", { role: "alert" }, this.#problem || null),
        this.#newGameForm(),
        h("div.list", {}, this.#fileForm(), this.#tables.draw()),
      ),
    ];
    render(page, this.root);
  }
}

/** @param {HTMLElement} root @param {AbortSignal} leaving */
export async function showLobby(root, leaving) {
  const catalogue = await request("GET games", { query: { language } });
  const names = Object.keys(catalogue.games);
  new Lobby(root, catalogue, leaving).open(names.find((name) => name === localStorage.getItem("game")) ?? names[0]);
}
