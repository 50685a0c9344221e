// The page of one table: it holds the state, renders it, and turns clicks into requests.

/** @import { Scene, Thing } from "./cards.js" */
/** @import { Attributes, Tag } from "./elements.js" */
/** @import { Inspection } from "./inspector.js" */
/** @import { Move, Stamp, View } from "./payloads.js" */
/** @import { RefObject } from "./vendor/preact.module.js" */
import { Refused } from "./api.js";
import { board, narrowScreen } from "./board.js";
import { Connection } from "./connection.js";
import { classNames, deferred, h } from "./elements.js";
import { download } from "./forms.js";
import { _, language, translate } from "./i18n.js";
import { inspector } from "./inspector.js";
import { remember } from "./invitations.js";
import { choices, onKey } from "./keyboard.js";
import { logPanel } from "./log.js";
import { notices } from "./notices.js";
import { headline, mustPassScreen, prompt } from "./prompt.js";
import { MoveSelection, withoutZone } from "./selection.js";
import { showStory } from "./story.js";
import { price, tokenName } from "./tokens.js";
import { toolbar } from "./toolbar.js";
import { cloneElement, createRef, render, toChildArray } from "./vendor/preact.module.js";

/** @param {Thing} [thing] */
const fingerprint = (thing) => JSON.stringify([thing?.name, thing?.tokens]);

/** On a tall board, all that is lit may be off the screen, or under the prompt on a phone. */
function scrollToLit() {
  const lit = choices().filter((element) => element.matches(".lit"));
  const dock = narrowScreen.matches ? document.querySelector(".dock") : null;
  const bottom = dock?.getBoundingClientRect().top ?? innerHeight;
  const middles = lit.map((element) => element.getBoundingClientRect()).map(({ top, height }) => top + height / 2);
  if (!middles.some((middle) => middle > 0 && middle < bottom)) lit[0]?.scrollIntoView({ block: "center" });
}

export class Table {
  /** @type {View | null} */
  view = null;
  /** All that is on the table, by key. @type {Map<string, Thing>} */
  things = new Map();
  selection = new MoveSelection([], new Set(), []);
  listsAllMoves = false;
  showsHandsUnasked = false;
  /** @type {RefObject<HTMLDivElement>} */
  log = createRef();
  /** @type {RefObject<HTMLElement>} */
  #inspector = createRef();
  /** @type {Inspection | null} */
  #inspection = null;
  /** Preact skips an element that it has already rendered, so pointing at a card does not redraw the board. */
  #board = h("main");
  /** The keys of the things that the latest move changed. @type {Set<string>} */
  #changed = new Set();
  #lastInput = "mouse"; // or "touch", "pen" or "keyboard"
  #message = "";
  #linkError = "";
  #isOffline = false;
  #isBusy = false;
  /** Where the log was last put. It follows the game until the reader scrolls above that. */
  #logEnd = 0;

  /** @param {HTMLElement} root @param {string} name @param {string} token */
  constructor(root, name, token) {
    this.root = root;
    this.connection = new Connection(name, token, this);
  }

  /** @param {AbortSignal} signal Says that the page has been left. */
  async open(signal) {
    /** @param {PointerEvent} event */
    const onPointer = (event) => {
      this.#lastInput = event.pointerType;
    };
    /** @param {KeyboardEvent} event */
    const onKeyDown = (event) => {
      this.#lastInput = "keyboard";
      if (this.view) onKey(event, this);
    };
    addEventListener("pointerdown", onPointer, { signal });
    addEventListener("keydown", onKeyDown, { signal });
    narrowScreen.addEventListener("change", () => this.pick([]), { signal });
    this.#render();
    this.#linkError = translate((await this.connection.poll(signal))?.message ?? "");
    this.#render();
  }

  // Requests

  /** Run one request at a time, and show its error. @param {() => Promise<void>} work */
  async whileBusy(work) {
    if (this.#isBusy) return;
    this.#isBusy = true;
    this.root.setAttribute("aria-busy", "true");
    this.#setMessage("");
    try {
      await work();
    } catch (error) {
      this.#setMessage(error instanceof Refused ? translate(error.message) : _("That did not get through."));
    } finally {
      this.#isBusy = false;
      this.root.removeAttribute("aria-busy");
    }
  }

  /** Change the game, then show the present. @param {(stamp: string) => Promise<Stamp>} send */
  #change(send) {
    this.whileBusy(async () => {
      const { stamp } = await send(this.view?.stamp ?? "");
      this.connection.step = null;
      await this.connection.refresh(stamp);
    });
  }

  /** @param {Move} move */
  play(move) {
    this.#change((stamp) => this.connection.request("POST tables/{name}/move", { body: { stamp, move: move.text } }));
  }

  whyNoUndo() {
    const { view } = this;
    return view && view.step < view.steps ? _("Go back to the latest move before you undo it.") : view?.no_undo;
  }

  undo() {
    if (this.view && this.view.step < this.view.steps) return this.#setMessage(this.whyNoUndo() ?? "");
    this.#change((stamp) => this.connection.request("POST tables/{name}/undo", { body: { stamp } }));
  }

  /** @param {(string | null)[]} bots */
  reseat(bots) {
    const { connection } = this;
    this.#change(async () => {
      const answer = await connection.request("POST tables/{name}/seats", { body: { bots } });
      if (connection.seat !== null && bots[connection.seat]) connection.seat = null;
      return answer;
    });
  }

  /** The server writes the file, or sends it. @param {`POST tables/{name}/${"save" | "scenario"}`} route */
  save(route) {
    this.whileBusy(async () => {
      const saved = await this.connection.request(route, {});
      const isApart = "has_own_rules" in saved && saved.has_own_rules;
      const note = isApart ? _("It holds the rules that it was played with, so it does not test your rule files.") : "";
      if ("path" in saved) return this.#setMessage([_("Written to {}", saved.path), note].join("\n").trim());
      download(saved.name, saved.text);
    });
  }

  showStory() {
    this.whileBusy(async () => {
      const story = await this.connection.request("GET tables/{name}/story", { query: { language } });
      if (this.view) showStory(story, this.view);
    });
  }

  showWholeLog() {
    this.connection.wantsWholeLog = true;
    this.#refresh();
  }

  /** @param {number} step */
  goTo(step) {
    if (!this.view) return;
    this.connection.step = step >= this.view.steps ? null : Math.max(0, step);
    this.#refresh();
  }

  /** @param {number} steps */
  stepBy(steps) {
    if (this.view) this.goTo((this.connection.step ?? this.view.steps) + steps);
  }

  /** Show the secrets of the player to move, and of those after them too if `always`. @param {{ always: boolean }} how */
  takeScreen({ always }) {
    this.showsHandsUnasked = always;
    if (this.view && mustPassScreen(this.view)) this.connection.seat = this.view.to_move;
    this.#render();
    this.#refresh();
  }

  #refresh() {
    this.connection.refresh().catch(() => this.setOffline(true));
  }

  // Rendering

  /** @param {string} message */
  #setMessage(message) {
    this.#message = message;
    this.#render();
  }

  /** @param {boolean} isOffline */
  setOffline(isOffline) {
    if (isOffline === this.#isOffline) return;
    this.#isOffline = isOffline;
    this.#setMessage(isOffline ? this.#message : "");
  }

  #render() {
    if (this.#linkError) {
      const problem = h("pre.problem", {}, this.#linkError);
      return render(h("main.lobby", {}, problem, h("a", { href: "#" }, _("New game"))), this.root);
    }
    const { view } = this;
    const offline = this.#isOffline && _("The server does not answer. Trying again…");
    const inspected = this.#inspection && inspector(this.#inspection, this);
    const dock = h(
      "div.dock",
      {},
      h("div.asking", {}, view && prompt(view, this)),
      h("p.message", { role: "status", id: "cut-off" }, offline),
      h("p.message", { role: "status", id: "message" }, this.#message || null),
      h("div.reading", {}, h("section.inspector", { ref: this.#inspector }, inspected)),
    );
    const page = [
      h("header.bar", {}, view && toolbar(view, this)),
      h("div.notices", {}, view && notices(view, this.connection)),
      h("div.table", {}, this.#board, h("aside", {}, dock, logPanel(view, this))),
    ];
    const log = this.log.current;
    const follows = !log || log.scrollTop >= Math.min(this.#logEnd, log.scrollHeight - log.clientHeight) - 40;
    render(page, this.root);
    if (follows) this.#followLog();
    this.#markTouched();
  }

  #followLog() {
    const log = this.log.current;
    log?.scrollTo(0, log.scrollHeight);
    this.#logEnd = log?.scrollTop ?? 0;
  }

  /** Outline what the move that is pointed at would change, without drawing the board again. */
  #markTouched() {
    const { move, key } = this.#inspection ?? {};
    const [only, other] = move ? [move] : this.selection.movesThrough(key);
    const keys = new Set(other ? [] : only?.preview?.touches);
    for (const element of this.root.querySelectorAll(keys.size > 0 ? "[data-key]" : "[data-touched]")) {
      element.toggleAttribute("data-touched", keys.has(element.getAttribute("data-key") ?? ""));
    }
  }

  /** @param {View} view */
  show(view) {
    this.setOffline(false);
    // On a shared screen, one player's secrets are hidden as soon as another is to move.
    if (mustPassScreen(view) && (this.connection.seat !== null || this.showsHandsUnasked)) {
      this.connection.seat = this.showsHandsUnasked ? view.to_move : null;
      return this.#refresh();
    }
    if (!this.view) remember(this.connection.name, this.connection.token, view.title);
    const usesTimeline = [view, this.view].some((shown) => shown && shown.step < shown.steps);
    this.view = view;
    this.listsAllMoves = false;
    const read = this.#isBusy ? undefined : this.#inspection?.key;
    this.#inspection = null;
    this.#drawBoard([], { marksChanges: true });
    // What is being read stays open while others move.
    if (read && this.things.has(read)) this.inspect(this.things.get(read), read);
    if (usesTimeline) this.#followLog();
    document.title = `${view.title} · bailli`;
    document.getElementById("announcer")?.replaceChildren(`${view.log.at(-1)?.[1] ?? ""} ${headline(view)}`);
  }

  /** @param {string[]} picked The keys clicked so far. */
  #drawBoard(picked, { marksChanges = false } = {}) {
    if (!this.view) return;
    const before = this.things;
    this.things = new Map();
    /** @type {Scene["interactive"]} */
    const interactive = (element, key, thing) => {
      this.things.set(key, thing);
      // Which things are lit is known only once all of them have been listed.
      return deferred(element.key ?? key, () => this.#withBehaviour(element, key, thing));
    };
    this.#board = board(this.view, { interactive, icons: new Map(Object.entries(this.view.icons)) });
    this.selection = new MoveSelection(this.view.moves, new Set(this.things.keys()), picked);
    if (marksChanges) {
      const keys = [...this.things.keys()].filter((key) => before.has(key));
      this.#changed = new Set(keys.filter((key) => fingerprint(before.get(key)) !== fingerprint(this.things.get(key))));
    }
    this.#render();
    const isFocusOnControl = document.activeElement?.matches(".lit, button, a, input, select, .log");
    if (this.#lastInput === "keyboard" && !isFocusOnControl) choices()[0]?.focus();
    else if (this.selection.buttons.length < this.selection.candidates.length) scrollToLit();
  }

  // Things on the table

  /** @param {Tag} element @param {string} key @param {Thing} thing */
  #withBehaviour(element, key, thing) {
    const lit = this.selection.lit.has(key);
    const deal = lit ? this.selection.dealAt(key) : null;
    const states = classNames({
      thing: true,
      lit,
      together: this.selection.litTogether.has(key),
      picked: this.selection.picked.includes(key),
      changed: this.#changed.has(key),
      winning: this.view?.outcome?.line.includes(key),
    });
    /** @type {Attributes<"div">} */
    const attributes = {
      class: `${element.props.class ?? ""} ${states}`,
      role: thing.isGroup ? "group" : "button",
      tabIndex: lit ? 0 : -1,
      "aria-disabled": !lit && !this.selection.picked.includes(key),
      "aria-label": [thing.where, thing.name, ...(thing.tokens ?? []).map(tokenName)].filter(Boolean).join(", "),
      onPointerEnter: (event) => event.pointerType !== "touch" && this.inspect(thing, key),
      onPointerLeave: (event) => event.pointerType !== "touch" && this.onLeave(key),
      onFocus: () => this.#lastInput === "keyboard" && this.inspect(thing, key),
      onClick: (event) => {
        event.stopPropagation();
        // A finger cannot hover, so its first tap on a card shows the card. Any other double click counts once.
        const mustRead =
          this.#lastInput === "touch" && (thing.words?.length || (lit && thing.isGroup) || deal?.hasCatch);
        if (mustRead && this.#inspection?.key !== key) this.inspect(thing, key);
        else if (mustRead || event.detail <= 1) this.click(key, thing);
      },
    };
    const tag = deal && price(deal);
    return cloneElement(element, { ...attributes, "data-key": key }, ...toChildArray(element.props.children), tag);
  }

  /** @param {string} key @param {Thing} thing */
  click(key, thing) {
    if (this.#isBusy) return;
    const clicks = this.selection.clicksAfter(key);
    const move = clicks && this.selection.completedBy(clicks);
    if (move) this.play(move);
    else if (clicks) this.pick(clicks);
    else this.inspect(thing, key);
  }

  /** @param {string[]} clicks */
  pick(clicks) {
    this.listsAllMoves = false;
    this.#inspection = null;
    this.#drawBoard(clicks);
  }

  listAllMoves() {
    this.listsAllMoves = true;
    this.#drawBoard(this.selection.picked);
  }

  /**
   * Show a thing or a move in full. If the thing cannot be clicked, ask the server why.
   * @param {Thing} [thing] @param {string} [key] @param {Move} [move]
   */
  async inspect(thing, key, move) {
    /** @type {Inspection} */
    const inspection = { thing, key, move, isByTouch: this.#lastInput === "touch" };
    this.#inspection = inspection;
    this.#render();
    const { moves, lit, picked } = this.selection;
    if (!key || moves.length === 0 || lit.has(key) || picked.includes(key)) return;
    const answer = await this.connection
      .request("GET tables/{name}/why", { query: { language, thing: [...picked, key].map(withoutZone) } })
      .catch(() => null);
    inspection.reason = answer?.reason;
    this.#render();
  }

  closeInspector() {
    if (!this.#inspection) return;
    this.#inspection = null;
    this.#render();
  }

  /** A text that is too long to fit stays open, so that the pointer can go and scroll it. @param {string} [key] */
  onLeave(key) {
    const box = this.#inspector.current;
    if (this.#inspection && this.#inspection.key === key && box && box.scrollHeight <= box.clientHeight)
      this.closeInspector();
  }
}
