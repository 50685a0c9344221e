// What the table asks of the player now, with the moves that need a button.

/** @import { Move, View } from "./payloads.js" */
/** @import { Step } from "./selection.js" */
/** @import { SiteView } from "./site_payloads.js" */
/** @import { Table } from "./table.js" */
import { backEnd } from "./api.js";
import { tileImage } from "./cards.js";
import { button, classNames, h, singleClick } from "./elements.js";
import { linkToCopy } from "./forms.js";
import { _ } from "./i18n.js";
import { tableUrl } from "./invitations.js";
import { price, token, tokens } from "./tokens.js";

const MOST_LATEST_LINES = 3;
const MOST_EFFECTS = 2;
const MOST_IN_SIGHT = 3;

/** The player to move shares this screen, and has not yet asked to see their secrets. @param {View} view */
export function mustPassScreen({ seat, seats, to_move, step, steps }) {
  return to_move !== null && seat !== to_move && seats.includes(to_move) && step === steps;
}

/** @param {View} view */
const playerToMove = ({ players, to_move }) => (to_move === null ? undefined : players[to_move]);

/** @param {View} view */
export function headline(view) {
  if (view.outcome) return view.outcome.headline;
  const name = playerToMove(view)?.name;
  if (view.step < view.steps || name === undefined) return _("Move {} of {}", view.step, view.steps);
  if (view.moves.length > 0) return _("Your move, {}", name);
  return mustPassScreen(view) ? _("Pass the screen to {}", name) : _("Waiting for {}", name);
}

/** The latest move and its effects, since the log may be out of sight. @param {View} view */
function latestLines({ log }) {
  const start = log.findLastIndex(([kind]) => kind === "move");
  const lines = log.slice(Math.max(start, 0)).filter(([kind]) => kind !== "phase");
  const paragraphs = lines.slice(-MOST_LATEST_LINES).map(([kind, text]) => h(`p.latest-${kind}`, {}, text));
  return h("div.latest", {}, paragraphs);
}

/** @param {View} view */
function standings({ results, players, outcome }) {
  const rows = results
    .map(({ rank }, seat) => ({ rank, score: outcome?.scores?.[seat], ...players[seat] }))
    .sort((a, b) => a.rank - b.rank)
    .map((player) => h("li", { value: player.rank }, token(player.token), ` ${player.name}`, h("b", {}, player.score)));
  return h(outcome?.is_ranked ? "ol.standings" : "ul.standings", {}, rows);
}

/** A long list is read by pointing, so only a screen that has no pointer shows its start. @param {string[]} lines */
function effects(lines) {
  const isLong = lines.length > MOST_EFFECTS;
  return h(
    "small.effects",
    { class: classNames({ long: isLong }) },
    lines.slice(0, MOST_EFFECTS).join(" · "),
    isLong && " …",
  );
}

/** @param {Move & { steps: Step[] }} move @param {number} index @param {Table} table */
function moveButton(move, index, table) {
  const targets = move.steps.filter(({ list }) => list === null);
  const cardOnSpace = targets.map(({ keys }) => table.things.get(keys[0])).find((thing) => thing?.where);
  const card = move.arguments.map((argument) => ("face" in argument ? argument.face : null)).find(Boolean);
  const subject = card ?? cardOnSpace;
  const inspect = () => table.inspect(subject ?? undefined, undefined, move);
  const { preview } = move;
  const deal = preview && price(preview);
  const onClick = singleClick(() => table.play(move));
  const pointing = { onMouseEnter: inspect, onFocus: inspect, onMouseLeave: () => table.onLeave() };
  return h(
    "button.move",
    // With this key, a press that began on one move cannot end on another.
    { key: `${index} ${move.text}`, "data-move": move.text, onClick, ...pointing },
    preview?.tile && tileImage(preview.tile),
    h("b", {}, move.action),
    move.arguments.map((argument) => {
      const icons = "tokens" in argument && argument.tokens.map((piece) => token({ ...piece, count: undefined }));
      return h("span", {}, h("span", { "aria-hidden": true }, icons), argument.text);
    }),
    cardOnSpace && cardOnSpace.key !== card?.key && h("small", {}, cardOnSpace.name),
    deal,
    preview?.catches.map((line) => h("small.catch", {}, line)),
    !(deal || preview?.tile || preview?.catches.length) && effects(preview?.lines ?? []),
  );
}

/** For the items of a list that are nowhere on the table. @param {Table} table */
function itemButtons(table) {
  const { unseen, lit, picked } = table.selection;
  return [...unseen]
    .filter(([key]) => lit.has(key) || picked.includes(key))
    .map(([key, name]) => {
      const [onClick, isPicked] = [singleClick(() => table.click(key, { name })), picked.includes(key)];
      return h("button.move", { key, "aria-pressed": isPicked, onClick }, isPicked && "✓ ", name);
    });
}

/** @param {Table} table */
function advice({ selection: { lit, picked, candidates, makesList } }) {
  if (!makesList) return lit.size > 0 && _("Choose something that is lit.");
  const counts = candidates.map(({ steps }) => steps.length - picked.length).filter((count) => count > 0);
  const fewest = counts.reduce((least, count) => Math.min(least, count));
  const isFixed = counts.length === candidates.length && counts.every((count) => count === fewest);
  const howMany = picked.length > 0 ? _("Choose {} more.", fewest) : _("Choose {}, one after another.", fewest);
  const [action, other] = new Set(candidates.map((move) => move.action));
  return [!other && h("b", {}, `${action}. `), isFixed ? howMany : _("Choose one thing after another.")];
}

/** @param {View} view @param {Table} table */
function buttons(view, table) {
  const { candidates, buttons, picked } = table.selection;
  const [mover, moves] = [playerToMove(view), table.listsAllMoves ? candidates : buttons];
  const [primary, quiet] = [{ class: "primary next" }, { class: "quiet" }];
  const back = _("Back");
  return h(
    "div.moves",
    {},
    mover &&
      mustPassScreen(view) && [
        button("take-screen", _("I am {}", mover.name), () => table.takeScreen({ always: false }), primary),
        button("open-hands", _("Stop asking"), () => table.takeScreen({ always: true }), quiet),
      ],
    view.outcome && view.has_story && button("how", _("Where the points came from"), () => table.showStory(), primary),
    view.outcome &&
      backEnd.isInThePage &&
      button("keep", _("Download this game"), () => table.save("POST tables/{name}/save")),
    view.step < view.steps && button("to-now", _("Now"), () => table.goTo(Infinity), primary),
    (moves.length < candidates.length || picked.length > 0) && itemButtons(table),
    // Skipping and passing come first, so that no long list pushes them out of sight.
    moves
      .toSorted((a, b) => (moves.length > MOST_IN_SIGHT ? +!b.arguments.length - +!a.arguments.length : 0))
      .map((move, index) => moveButton(move, index, table)),
    moves.length < candidates.length &&
      button("all", _("All {} moves", candidates.length), () => table.listAllMoves(), quiet),
    (picked.length > 0 || table.listsAllMoves) && button("back", `← ${back}`, () => table.pick([]), quiet),
  );
}

/** The question, what it is about, and what the player holds, since their mat may be out of sight. @param {View} view */
function question(view) {
  const held = playerToMove(view)?.tokens.filter((shown) => "count" in shown && shown.count) ?? [];
  return [
    h("p.question", {}, view.prompt?.question, " ", view.prompt?.about.map(token)),
    held.length > 0 && h("div.purse", {}, tokens(held)),
  ];
}

/** @param {View & SiteView} view */
function handover(view) {
  if (!view.handover) return null;
  const name = playerToMove(view)?.name;
  const label = name ? _("Send this link to {}.", name) : _("Send this link, to show the others how it ended.");
  return h(
    "div.handover",
    {},
    h("p", {}, label),
    linkToCopy(label, tableUrl(view.handover.table, view.handover.token)),
  );
}

/** @param {View} view @param {Table} table */
export function prompt(view, table) {
  const mover = playerToMove(view);
  return h(
    "section.sheet.prompt",
    { class: classNames({ mine: view.moves.length > 0 }) },
    h("h2", {}, mover && token(mover.token), headline(view)),
    view.results.length > 0 ? standings(view) : latestLines(view),
    view.prompt && question(view),
    h("p.advice", {}, advice(table)),
    handover(view),
    buttons(view, table),
  );
}
