// What the table asks of you now, with the moves that need a button.

import { h, once } from "./dom.js";
import { token } from "./tokens.js";
import { t } from "./words.js";

const MOST_LATEST = 3;

export function needsScreen(view) {
  return view.seat !== view.to_move && view.seats.includes(view.to_move) && view.step === view.steps;
}

export function headline(view) {
  if (view.results.length > 0) {
    const first = view.players.filter((_, seat) => view.results[seat].rank === 1).map((player) => player.name);
    return first.length > 1 ? t("{} share first place", first.join(", ")) : t("{} wins", first[0]);
  }
  if (view.step < view.steps) return t("Move {} of {}", view.step, view.steps);
  const { name } = view.players[view.to_move];
  if (view.moves.length > 0) return t("Your move, {}", name);
  return needsScreen(view) ? t("Pass the screen to {}", name) : t("Waiting for {}", name);
}

// The latest move and what came of it, since the log may be out of sight.
function latest({ log }) {
  const start = Math.max(
    log.findLastIndex(([kind]) => kind === "move"),
    0,
  );
  const lines = log
    .slice(start)
    .filter(([kind]) => kind !== "phase")
    .slice(-MOST_LATEST);
  return h(
    "div.latest",
    {},
    lines.map(([kind, text]) => h(`p.latest-${kind}`, {}, text)),
  );
}

function standings({ results, players }) {
  const placed = results.map((result, seat) => ({ ...result, ...players[seat] })).sort((a, b) => a.rank - b.rank);
  const row = (player) =>
    h("li", { value: player.rank }, token(player.token), ` ${player.name}`, h("b", {}, player.score));
  return h("ol.standings", {}, placed.map(row));
}

function moveButton(move, table) {
  const lying = move.targets.map(([key]) => table.about(key)).find((about) => about?.where);
  const card = move.arguments.find((argument) => argument.face)?.face;
  const point = () => (card ?? lying) && table.inspect(card ?? lying);
  const icons = (pieces = []) =>
    h(
      "span",
      { "aria-hidden": "true" },
      pieces.map(({ count, ...piece }) => token(piece)),
    );
  return h(
    "button.move",
    { "data-move": move.text, onclick: once(() => table.play(move)), onmouseenter: point, onfocus: point },
    h("b", {}, move.action),
    move.arguments.map((argument) => h("span", {}, icons(argument.tokens), argument.text)),
    lying && lying.key !== card?.key && h("small", {}, lying.name),
  );
}

function buttons(view, table) {
  const { choice, listsAll } = table;
  const mover = view.players[view.to_move];
  const button = (selector, id, text, work) => h(selector, { id, onclick: once(work) }, text);
  const hasMore = choice.buttons.length < choice.candidates.length;
  return h(
    "div.moves",
    {},
    needsScreen(view) && [
      button("button.primary.next", "take-screen", t("I am {}", mover.name), () => table.takeScreen()),
      button("button.quiet", "open-hands", t("Stop asking"), () => table.takeScreen({ always: true })),
    ],
    view.step < view.steps && button("button.primary.next", "to-now", t("Now"), () => table.goTo(Infinity)),
    (listsAll ? choice.candidates : choice.buttons).map((move) => moveButton(move, table)),
    hasMore &&
      !listsAll &&
      button("button.quiet", "all", t("All {} moves", choice.candidates.length), () => table.listAll()),
    (choice.picked.length > 0 || listsAll) && button("button.quiet", "back", `← ${t("Back")}`, () => table.pick([])),
  );
}

export function prompt(view, table) {
  const mover = view.players[view.to_move];
  return h(
    "section.sheet.prompt",
    { is: { mine: view.moves.length > 0 } },
    h("h2", {}, mover && token(mover.token), headline(view)),
    view.results.length > 0 ? standings(view) : latest(view),
    h("p.advice", {}, table.choice.lit.size > 0 && t("Choose something that is lit.")),
    buttons(view, table),
  );
}
