// One table: draw what the server sends, and turn clicks into moves.

import { Refused } from "./api.js";
import { board, isRoomy, narrow, players } from "./board.js";
import { fullFace } from "./cards.js";
import { Choice, withoutZone } from "./choosing.js";
import { h, listen, patch } from "./dom.js";
import { Follower } from "./following.js";
import { bar, logLines, notices } from "./frame.js";
import { choices, onKey } from "./keys.js";
import { headline, needsScreen, prompt } from "./prompt.js";
import { language, t } from "./words.js";

const contents = (about) => JSON.stringify([about.name, about.tokens]);

// On a tall board, all that is lit may be off the screen or under the phone's dock.
function bringIntoSight(elements) {
  const lit = elements.filter((element) => element.matches(".lit"));
  const bottom = narrow.matches ? document.querySelector(".dock").getBoundingClientRect().top : innerHeight;
  const isInSight = ({ top, height }) => top + height / 2 > 0 && top + height / 2 < bottom;
  if (!lit.some((element) => isInSight(element.getBoundingClientRect()))) lit[0]?.scrollIntoView({ block: "center" });
}

export class Table {
  view = null;
  choice = null;
  listsAll = false;
  #things = new Map(); // by key, what is on the table
  #changed = new Set(); // the keys of those that the latest move touched
  #inspected = null;
  #input = "mouse"; // what was used last: "mouse", "touch", "pen" or "keys"
  #isBusy = false;
  #opensHands = false;

  constructor(root, name, token) {
    this.root = root;
    this.follower = new Follower(name, token, this);
    const slide = () => this.goTo(+this.parts.slider.value);
    this.parts = {
      bar: h("header.bar"),
      notices: h("div.notices"),
      main: h("main"),
      prompt: h("div.asking"),
      message: h("p.message", { role: "status", id: "message" }),
      cutOff: h("p.message", { role: "status", id: "cut-off" }),
      inspector: h("section.inspector"),
      log: h("div.log", { tabindex: 0, role: "region", "aria-label": t("Log") }),
      position: h("small"),
      slider: h("input", { id: "timeline", type: "range", min: 0, "aria-label": t("Timeline"), oninput: slide }),
    };
  }

  async open() {
    const { parts } = this;
    const jump = (id, sign, label, onclick) => h("button", { id, "aria-label": label, title: label, onclick }, sign);
    const timeline = h(
      "div.timeline",
      {},
      jump("earlier", "‹", t("Earlier"), () => this.stepBy(-1)),
      parts.slider,
      jump("later", "›", t("Later"), () => this.stepBy(1)),
      jump("now", "»", t("Now"), () => this.goTo(Infinity)),
    );
    const history = h("section.sheet.history", {}, h("h2", {}, t("Log"), parts.position), parts.log, timeline);
    const dock = h("div.dock", {}, parts.prompt, parts.cutOff, parts.message, h("div.reading", {}, parts.inspector));
    this.root.replaceChildren(parts.bar, parts.notices, h("div.table", {}, parts.main, h("aside", {}, dock, history)));
    addEventListener("pointerdown", (event) => (this.#input = event.pointerType));
    addEventListener("keydown", (event) => {
      this.#input = "keys";
      if (this.view) onKey(event, this);
    });
    narrow.addEventListener("change", () => this.view && this.pick([]));
    await this.follower.follow().catch((error) => {
      const problem = h("pre.problem", {}, t(error.message));
      this.root.replaceChildren(h("main.lobby", {}, problem, h("a", { href: "./" }, t("New game"))));
    });
  }

  // Asking the server

  async attempt(work) {
    if (this.#isBusy) return;
    this.#isBusy = true;
    this.root.setAttribute("aria-busy", "true");
    this.parts.message.textContent = "";
    try {
      await work();
    } catch (error) {
      this.parts.message.textContent = error instanceof Refused ? t(error.message) : t("That did not get through.");
    } finally {
      this.#isBusy = false;
      this.root.removeAttribute("aria-busy");
    }
  }

  change(path, body = {}) {
    return this.attempt(async () => {
      const { stamp } = await this.follower.call(path, { body: { stamp: this.view.stamp, ...body } });
      this.follower.step = null;
      if (body.bots?.[this.follower.seat]) this.follower.seat = null;
      await this.follower.refresh(stamp);
    });
  }

  play(move) {
    return this.change("/move", { move: move.text });
  }

  keep(path) {
    return this.attempt(async () => {
      const kept = await this.follower.call(path, { body: {} });
      if (kept.path) this.parts.message.textContent = t("Written to {}", kept.path);
      else h("a", { href: URL.createObjectURL(new Blob([kept.text])), download: kept.name }).click();
    });
  }

  goTo(step) {
    if (!this.view) return;
    this.follower.step = step >= this.view.steps ? null : Math.max(0, step);
    this.#refresh();
  }

  stepBy(steps) {
    this.goTo((this.follower.step ?? this.view?.steps) + steps);
  }

  takeScreen({ always = false } = {}) {
    this.#opensHands ||= always;
    this.follower.seat = this.view.to_move;
    this.#refresh();
  }

  #refresh() {
    this.follower.refresh().catch(() => this.setCutOff(true));
  }

  setCutOff(isCutOff) {
    if (this.parts.cutOff.textContent && !isCutOff) this.parts.message.textContent = "";
    this.parts.cutOff.textContent = isCutOff ? t("The server does not answer. Trying again…") : "";
  }

  // Drawing

  show(view) {
    const { parts, follower } = this;
    this.setCutOff(false);
    // On a shared screen, one player's secrets go as soon as another is to move.
    if (needsScreen(view) && (follower.seat !== null || this.#opensHands)) {
      follower.seat = this.#opensHands ? view.to_move : null;
      return this.#refresh();
    }
    const [before, wasAtEnd] = [
      this.#things,
      parts.log.scrollHeight - parts.log.scrollTop < parts.log.clientHeight + 40,
    ];
    const hasJumped = view.step < view.steps || this.view?.step < this.view?.steps;
    this.view = view;
    document.title = `${view.title} · bailli`;
    patch(parts.bar, bar(view, this));
    patch(parts.notices, notices(view, follower));
    patch(parts.log, logLines(view));
    parts.position.textContent = t("Move {} of {}", view.step, view.steps);
    Object.assign(parts.slider, { max: view.steps, value: follower.step ?? view.step });
    parts.main.classList.toggle("roomy", isRoomy(view));
    this.#draw([], before);
    this.inspect(null);
    if (wasAtEnd || hasJumped) parts.log.scrollTop = parts.log.scrollHeight;
    document.getElementById("announcer").textContent = `${view.log.at(-1)?.[1] ?? ""} ${headline(view)}`;
  }

  // `before` is given when the game has changed, and has the things as they were.
  #draw(picked, before) {
    const elements = [];
    this.#things = new Map();
    const thing = (element, key, about) => {
      this.#things.set(key, about);
      elements.push(this.#wired(element, key, about));
      return element;
    };
    // `edition` tells one set of icons from another, since a reload of the rules may change them.
    const scene = { thing, icons: new Map(Object.entries(this.view.icons)), edition: JSON.stringify(this.view.icons) };
    const drawn = [players(this.view, scene), board(this.view, scene)];
    if (before) {
      const differs = (key) => before.has(key) && contents(before.get(key)) !== contents(this.#things.get(key));
      this.#changed = new Set([...this.#things.keys()].filter(differs));
      this.listsAll = false;
    }
    this.choice = new Choice(this.view.moves, this.#things.keys(), picked);
    elements.forEach((element) => this.#mark(element));
    patch(this.parts.main, drawn);
    patch(this.parts.prompt, prompt(this.view, this));
    const isOnAChoice = document.activeElement.matches(".lit, button, a, input, select, .log");
    if (this.#input === "keys" && !isOnAChoice) choices()[0]?.focus();
    else if (this.choice.buttons.length < this.choice.candidates.length) bringIntoSight(choices());
  }

  #mark(element) {
    const { key } = element.dataset;
    const { lit, litTogether, picked } = this.choice;
    element.classList.toggle("lit", lit.has(key));
    element.classList.toggle("together", litTogether.has(key));
    element.classList.toggle("picked", picked.includes(key));
    element.classList.toggle("changed", this.#changed.has(key));
    element.tabIndex = lit.has(key) ? 0 : -1;
    element.setAttribute("aria-disabled", !lit.has(key));
  }

  // Things on the table

  about(key) {
    return this.#things.get(key);
  }

  #wired(element, key, about) {
    const described = [about.where, about.name, ...(about.tokens ?? []).map((piece) => piece.title ?? piece.text)];
    element.classList.add("thing");
    element.dataset.key = key;
    element.setAttribute("role", about.isQuiet ? "group" : "button");
    element.setAttribute("aria-label", described.filter(Boolean).join(", "));
    listen(element, {
      onpointerenter: (event) => event.pointerType !== "touch" && this.inspect(about, key),
      onpointerleave: (event) => event.pointerType !== "touch" && this.#linger(key),
      onfocus: () => this.#input === "keys" && this.inspect(about, key),
      onclick: (event) => {
        event.stopPropagation();
        // A finger cannot point, so its first tap on a card reads it. Any other double click counts once.
        const mustRead = this.#input === "touch" && about.words?.length > 0;
        if (mustRead && this.#inspected?.key !== key) this.inspect(about, key);
        else if (mustRead || event.detail <= 1) this.#click(key, about);
      },
    });
    return element;
  }

  #click(key, about) {
    if (this.#isBusy) return;
    const clicks = this.choice.clicking(key);
    const move = clicks && this.choice.decidedBy(clicks);
    if (move) this.play(move);
    else if (clicks) this.pick(clicks);
    else this.inspect(about, key);
  }

  pick(clicks) {
    this.listsAll = false;
    this.inspect(null);
    this.#draw(clicks);
  }

  listAll() {
    this.listsAll = true;
    this.#draw(this.choice.picked);
  }

  // A long text stays while the pointer goes to scroll it.
  #linger(key) {
    const { inspector } = this.parts;
    if (this.#inspected?.key === key && inspector.scrollHeight <= inspector.clientHeight) this.inspect(null);
  }

  // Show a thing in full, then the rule that refuses it.
  async inspect(about, key) {
    const { inspector } = this.parts;
    const inspected = (this.#inspected = about && { key });
    if (!about) return inspector.replaceChildren();
    const pieces = new Map(
      (about.tokens ?? []).map((piece) => [piece.title ?? piece.text, { ...piece, large: false, named: true }]),
    );
    const { lit, picked } = this.choice;
    const choose =
      lit.has(key) && h("button.primary", { id: "choose", onclick: () => this.#click(key, about) }, t("Choose"));
    const close = h("button", { onclick: () => this.inspect(null) }, t("Close"));
    const card = fullFace({ ...about, tokens: [...pieces.values()], slots: 0 });
    const shown = [card, ...(this.#input === "touch" ? [h("div.moves", {}, choose, close)] : [])];
    inspector.replaceChildren(...(about.words?.length > 0 || pieces.size > 0 ? shown : []));
    if (!key || this.view.moves.length === 0 || lit.has(key) || picked.includes(key)) return;
    const things = [...picked, key].map((thing) => ["thing", withoutZone(thing)]);
    const { reason } = await this.follower
      .call(`/why?${new URLSearchParams([["language", language], ...things])}`)
      .catch(() => ({}));
    if (reason && inspected === this.#inspected)
      inspector.replaceChildren(h("p.reason", { role: "status" }, reason), ...shown);
  }
}
