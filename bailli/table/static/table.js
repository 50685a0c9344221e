// One table: follow the server, draw what it sends, and turn clicks and keys into moves.

import { Refused, invitations, link, remember, request } from "./api.js";
import { face, panels, players } from "./board.js";
import { Choice } from "./choosing.js";
import { dialog, h } from "./dom.js";
import { token, tokens } from "./tokens.js";
import { language, otherLanguage, switchLanguage, t } from "./words.js";

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
// The second half of a double click would land on the next decision.
const once = (work) => (event) => event.detail > 1 || work();

export function showTable(root, name, key) {
  new Table(root, name, key).follow();
}

class Table {
  view = null;
  step = null; // on the timeline; null is the present
  seat = null; // whose secrets a shared screen is showing
  asked = 0;
  pointed = 0;
  isBusy = false;
  usesKeys = false;
  things = [];

  constructor(root, name, key) {
    Object.assign(this, { root, name, key });
    this.slider = h("input", { id: "timeline", type: "range", min: 0, "aria-label": t("Timeline"), oninput: () => this.goTo(+this.slider.value) });
    this.parts = {
      bar: h("header.bar"), notices: h("div.notices"), players: h("div.players"), panels: h("div.panels"),
      prompt: h("section.sheet.prompt"), message: h("p.message", { role: "status" }), inspector: h("section.sheet.inspector"),
      log: h("div.log", { tabindex: 0, role: "region", "aria-label": t("Log") }), position: h("small"),
    };
    const { bar, notices, prompt, message, inspector, log, position, ...board } = this.parts;
    const jump = (id, sign, label, to) => h("button", { id, "aria-label": label, title: label, onclick: () => this.goTo(to()) }, sign);
    const timeline = h("div.timeline", {}, jump("earlier", "‹", t("Earlier"), () => this.view.step - 1), this.slider,
      jump("later", "›", t("Later"), () => this.view.step + 1), jump("now", "»", t("Now"), () => Infinity));
    root.replaceChildren(bar, notices, h("div.table", {},
      h("main", {}, board.players, board.panels),
      h("aside", {}, h("div.dock", {}, prompt, message, inspector), h("section.sheet.history", {}, h("h2", {}, t("Log"), position), log, timeline))));
    addEventListener("keydown", (event) => this.onKey(event));
    addEventListener("pointerdown", () => (this.usesKeys = false));
  }

  // The server

  call(path, options) {
    return request(`tables/${this.name}${path}`, { token: this.key, ...options });
  }

  async refresh() {
    const asked = ++this.asked;
    const query = Object.entries({ language, seat: this.seat, step: this.step }).filter(([, value]) => value !== null);
    const view = await this.call(`?${new URLSearchParams(query)}`);
    if (asked !== this.asked) return;
    this.view = view;
    this.draw();
  }

  // A hidden tab stops listening, since a browser allows few connections to one server.
  async follow() {
    let listening = new AbortController();
    let stamp = "";
    document.addEventListener("visibilitychange", () => listening.abort());
    for (;;) {
      listening = new AbortController();
      try {
        if (document.hidden && this.view) await pause(250);
        else {
          ({ stamp } = await this.call(`/wait?stamp=${stamp}`, { signal: listening.signal }));
          if (this.isCutOff) this.tell("");
          this.isCutOff = false;
          if (stamp !== this.view?.stamp) await this.refresh();
        }
      } catch (error) {
        if (error instanceof Refused) return this.root.replaceChildren(h("main.lobby", {}, h("pre.problem", {}, t(error.message)), h("a", { href: "./" }, t("New game"))));
        if (error.name === "AbortError") continue;
        [this.isCutOff, stamp] = [true, ""];
        this.tell(t("The server does not answer. Trying again…"));
        await pause(1000);
      }
    }
  }

  async attempt(work) {
    if (this.isBusy) return;
    this.isBusy = true;
    this.root.setAttribute("aria-busy", "true");
    this.tell("");
    try {
      await work();
    } catch (error) {
      this.tell(t(error instanceof Refused ? error.message : "The server does not answer. Trying again…"));
    } finally {
      this.isBusy = false;
      this.root.removeAttribute("aria-busy");
    }
  }

  change(path, body = {}) {
    return this.attempt(async () => {
      await this.call(path, { body: { stamp: this.view.stamp, ...body } });
      this.step = null;
      await this.refresh();
    });
  }

  play(move) {
    return this.change("/move", { move: move.text });
  }

  keep(path) {
    return this.attempt(async () => {
      const kept = await this.call(path, { body: {} });
      if (kept.path) return this.tell(t("Written to {}", kept.path));
      h("a", { href: URL.createObjectURL(new Blob([kept.text])), download: kept.name }).click();
    });
  }

  goTo(step) {
    this.step = step >= this.view.steps ? null : Math.max(0, step);
    return this.refresh();
  }

  tell(text) {
    this.parts.message.textContent = text;
  }

  // Drawing

  draw() {
    const { view, parts } = this;
    // On a shared screen, one player's secrets go as soon as another is to move.
    if (this.seat !== null && view.seats.includes(view.to_move) && view.to_move !== this.seat) {
      this.seat = null;
      return this.refresh();
    }
    const focused = document.activeElement?.id;
    document.title = `${view.title} · bailli`;
    this.root.dataset.stamp = view.stamp;
    this.things = [];
    const thing = (element, key, about) => this.thing(element, key, about);
    parts.players.replaceChildren(...players(view, thing));
    parts.panels.replaceChildren(...panels(view, thing));
    this.choice = new Choice(view.moves, new Set(this.things.map((element) => element.dataset.key)));
    this.drawBar();
    this.drawNotices();
    this.drawHistory();
    this.inspect(null);
    this.drawChoice();
    if (focused) document.getElementById(focused)?.focus();
    document.getElementById("announcer").textContent = `${view.log.at(-1)?.[1] ?? ""} ${this.headline()}`;
  }

  drawBar() {
    const { view } = this;
    const invitation = invitations().find((known) => known.table === this.name && known.links[0].token === this.key);
    this.parts.bar.replaceChildren(
      h("h1", {}, view.title),
      h("div.status", {}, view.phase && h("span.phase", {}, view.phase), view.status.map(token)),
      h("nav", {},
        h("button", { id: "undo", "aria-disabled": view.no_undo && "true", title: view.no_undo && t(view.no_undo), onclick: once(() => this.change("/undo")) }, t("Undo")),
        h("button", { id: "save", onclick: () => this.keep("/save") }, t("Save")),
        view.is_host && h("button", { id: "scenario", onclick: once(() => this.keep("/scenario")) }, t("Keep as a test")),
        invitation && h("button", { id: "links", onclick: () => this.showLinks(invitation) }, t("Links")),
        h("a.button", { href: "./" }, t("New game")),
        h("button", { id: "language", onclick: switchLanguage }, otherLanguage)));
  }

  showLinks({ table, links }) {
    const row = ({ token: key, seats }) => h("label.field", {}, h("span", {}, seats.join(", ") || t("Spectators")),
      h("input", { readonly: true, value: link(table, key), onfocus: (event) => event.target.select() }));
    dialog(t("Links"), h("p", {}, t("Whoever has a link has its seat.")), links.slice(1).map(row));
  }

  drawNotices() {
    const { faults, failure, fork } = this.view;
    const notice = (title, lines, ...rest) => h("div.notice", { role: "alert" }, h("b", {}, t(title)), rest, lines.length > 0 && h("pre", {}, lines.join("\n\n")));
    const rememberFork = () => invitations().filter((known) => known.table === this.name).forEach((known) => remember({ ...known, table: fork }));
    const notices = [
      fork && notice("The new rules cannot replay every move, so this game keeps its old rules.", faults,
        h("a.button", { id: "fork", href: link(fork, this.key), onclick: rememberFork }, t("Go on under the new rules"))),
      !fork && faults.length > 0 && notice("The rule files have faults. This is the last good game.", faults),
      failure.length > 0 && notice("The game stopped here.", failure),
    ];
    this.parts.notices.replaceChildren(...notices.filter(Boolean));
  }

  drawHistory() {
    const { view, parts } = this;
    parts.log.replaceChildren(...view.log.map(([kind, text]) => h(`p.told-${kind}`, {}, text)));
    parts.log.scrollTop = parts.log.scrollHeight;
    parts.position.textContent = t("Move {} of {}", view.step, view.steps);
    Object.assign(this.slider, { max: view.steps, value: view.step });
  }

  get needsScreen() {
    const { view } = this;
    return view.seat !== view.to_move && view.seats.includes(view.to_move) && view.step === view.steps;
  }

  headline() {
    const { view } = this;
    if (view.results.length > 0) {
      const first = view.players.filter((_, seat) => view.results[seat].rank === 1).map((player) => player.name);
      return t(first.length > 1 ? "{} share first place" : "{} wins", first.join(", "));
    }
    if (view.step < view.steps) return t("Move {} of {}", view.step, view.steps);
    const text = view.moves.length > 0 ? "Your move, {}" : this.needsScreen ? "Pass the screen to {}" : "Waiting for {}";
    return t(text, view.players[view.to_move].name);
  }

  drawChoice() {
    const { view, choice } = this;
    const lit = choice.lit;
    for (const element of this.things) {
      const key = element.dataset.key;
      element.classList.toggle("lit", lit.has(key));
      element.classList.toggle("picked", choice.picked.includes(key));
      element.tabIndex = lit.has(key) ? 0 : -1;
      element.setAttribute("aria-disabled", !lit.has(key));
    }
    const mover = view.players[view.to_move];
    const takeScreen = () => ((this.seat = view.to_move), this.refresh());
    const content = h("div", {},
      h("h2", {}, mover && token(mover.token), this.headline()),
      view.moves.length > 0 && h("p.latest", {}, view.log.at(-1)?.[0] === "say" && view.log.at(-1)[1]),
      lit.size > 0 && h("p.advice", {}, t("Choose something that is lit.")),
      h("div.moves", {},
        this.needsScreen && h("button.primary.next", { id: "take-screen", onclick: once(takeScreen) }, t("I am {}", mover.name)),
        view.step < view.steps && h("button.primary.next", { onclick: () => this.goTo(Infinity) }, t("Now")),
        choice.buttons.map((move) => this.moveButton(move)),
        choice.picked.length > 0 && h("button", { id: "back", onclick: () => this.unpick() }, `← ${t("Back")}`)),
      choice.buttons.length < choice.candidates.length && this.allMoves());
    this.parts.prompt.replaceChildren(content);
    this.parts.prompt.classList.toggle("mine", view.moves.length > 0);
    if (this.usesKeys && document.activeElement === document.body) this.choices()[0]?.focus();
  }

  allMoves() {
    const moves = this.choice.candidates;
    const list = h("div.moves");
    return h("details", { ontoggle: () => list.replaceChildren(...moves.map((move) => this.moveButton(move))) },
      h("summary", {}, t("All {} moves", moves.length)), list);
  }

  moveButton(move) {
    const card = move.arguments.find((argument) => argument.face)?.face;
    const point = () => card && this.inspect(card);
    return h("button.move", { "data-move": move.text, onclick: once(() => this.play(move)), onpointerenter: point, onfocus: point },
      h("b", {}, move.action), move.arguments.map((argument) => h("span", {}, argument.tokens && h("span", { "aria-hidden": "true" }, argument.tokens.map(({ count, ...piece }) => token(piece))), argument.text)));
  }

  // Things on the table

  thing(element, key, about) {
    const described = [about.where, about.name, ...(about.tokens ?? []).map((piece) => piece.title ?? piece.text)];
    element.classList.add("thing");
    element.dataset.key = key;
    element.setAttribute("role", about.isQuiet ? "group" : "button");
    element.setAttribute("aria-label", described.filter(Boolean).join(", "));
    const point = () => this.inspect(about, key);
    element.addEventListener("pointerenter", point);
    element.addEventListener("focus", point);
    element.addEventListener("click", (event) => {
      event.stopPropagation();
      if (event.detail <= 1) this.click(key, about);
    });
    this.things.push(element);
    return element;
  }

  click(key, about) {
    const { choice } = this;
    if (this.isBusy) return;
    if (choice.lit.has(key) || (choice.startsWith(key) && !choice.picked.includes(key))) {
      const move = choice.pick(key);
      if (move) return this.play(move).then(() => this.choice === choice && this.unpick());
      if (this.usesKeys) document.activeElement.blur();
      this.drawChoice();
    } else if (choice.picked.includes(key)) this.unpick();
    else this.inspect(about, key);
  }

  unpick() {
    this.choice.picked = [];
    this.drawChoice();
  }

  async inspect(about, key) {
    const { inspector } = this.parts;
    const pointed = ++this.pointed;
    inspector.classList.toggle("idle", !about);
    if (!about) return inspector.replaceChildren(h("p.advice", {}, t("Point at anything to read it. Arrows go between the choices, and Enter takes one.")));
    const pieces = (about.tokens ?? []).map((piece) => ({ ...piece, large: false, named: true }));
    const distinct = [...new Map(pieces.map((piece) => [piece.title ?? piece.text, piece])).values()];
    inspector.replaceChildren(face(about, distinct.length > 0 && h("div.pieces", {}, tokens(distinct)), true));
    if (!key || this.view.moves.length === 0 || this.choice.lit.has(key) || this.choice.picked.includes(key)) return;
    const query = new URLSearchParams([["language", language], ...[...this.choice.picked, key].map((thing) => ["thing", thing])]);
    const { reason } = await this.call(`/why?${query}`).catch(() => ({}));
    if (reason && pointed === this.pointed) inspector.prepend(h("p.reason", { role: "status" }, reason));
  }

  // Keys

  choices() {
    return [...this.root.querySelectorAll(".lit, .prompt .move, .prompt .next")];
  }

  onKey(event) {
    const { target, key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest("input, dialog, .log") || !this.view) return;
    this.usesKeys = true;
    const direction = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[key];
    if (direction) {
      const stops = event.shiftKey ? this.things : this.choices();
      const at = stops.indexOf(target);
      stops.at(at < 0 ? Math.min(direction, 0) : (at + direction) % stops.length)?.focus();
    } else if (key === "[" || key === "]") this.goTo(this.view.step + (key === "]" ? 1 : -1));
    else if (event.repeat && key !== "Tab"); // a key held down must not play on
    else if ((key === "Enter" || key === " ") && target.matches(".thing")) target.click();
    else if (key === "Escape") this.unpick();
    else if (key === "u") this.change("/undo");
    else return;
    event.preventDefault();
  }
}
