// The story of a game: the scores over time, and where each player's points came from.

/** @import { Story, View } from "./payloads.js" */
import { h } from "./elements.js";
import { openDialog } from "./forms.js";
import { _ } from "./i18n.js";
import { token } from "./tokens.js";

const [WIDTH, HEIGHT, MARGIN] = [560, 220, 34];
// So that colour is not the only way to tell two lines apart.
const DASHES = ["none", "7 3", "2 3", "9 3 2 3", "4 5"];

/** @param {Story} story @param {View} view */
function chart({ scores }, { players }) {
  const [low, high] = [Math.min, Math.max].map((most) => scores.flat().reduce((a, b) => most(a, b), 0));
  const moves = scores.length - 1;
  const x = (/** @type {number} */ move) => MARGIN + ((WIDTH - 2 * MARGIN) * move) / (moves || 1);
  const y = (/** @type {number} */ score) => HEIGHT - 24 - ((HEIGHT - 36) * (score - low)) / (high - low || 1);
  const levels = [...new Set([low, 0, Math.round((low + high) / 2), high])].filter((level, index, all) =>
    all.slice(0, index).every((other) => Math.abs(y(other) - y(level)) > 14),
  );
  const grid = levels.map((level) => [
    h("line", { x1: x(0), x2: x(moves || 1), y1: y(level), y2: y(level) }),
    h("text", { x: x(0) - 6, y: y(level) + 4, "text-anchor": "end" }, level),
  ]);
  const lines = players.map(({ token: { colour, symbol } }, seat) => {
    const d = scores.map((at, move) => (move ? `H${x(move)}V${y(at[seat])}` : `M${x(0)} ${y(at[seat])}`)).join("");
    return [
      h("path", { d, stroke: colour, "stroke-dasharray": DASHES[seat % DASHES.length] }),
      h("text.end", { x: x(moves) + 5, y: y(scores[moves][seat]) + 4 }, symbol),
    ];
  });
  const axis = h("text", { x: x(moves), y: HEIGHT - 5, "text-anchor": "end" }, _("Move {}", moves));
  const label = _("The scores after each move");
  return h("svg.chart", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label }, grid, axis, lines);
}

/** @param {Story} story @param {View} view */
function sourceTable({ sources, scores }, { players }) {
  /** @param {string} title @param {number[]} points */
  const row = (title, points) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, title),
      points.map((number) => h("td", {}, number || "–")),
    );
  const names = players.map((player) => h("th", { scope: "col" }, token(player.token), " ", player.name));
  const rows = sources.map(({ title, points }) => row(title, points));
  return h(
    "table.sources",
    {},
    h("thead", {}, h("tr", {}, h("th", {}, _("Points from")), names)),
    h("tbody", {}, rows),
    h("tfoot", {}, row(_("Total"), scores[scores.length - 1])),
  );
}

/** @param {Story} story @param {View} view */
export function showStory(story, view) {
  openDialog(_("Scores"), chart(story, view), h("div.wide", {}, sourceTable(story, view)));
}
