// Draws the scene that the server sends. `thing(element, key, about)` makes an element answer to the pointer and the keys.

import { h, svg } from "./dom.js";
import { inkOn, token, tokens } from "./tokens.js";
import { t } from "./words.js";

const tinted = (colour) => ({ "--tint": colour ?? "initial", "--ink": inkOn(colour) ?? "initial" });

let icons = new Map();

// "3 coins" becomes a 3 and a coin.
function pictured(line) {
  return line.split(/(\d+ \p{L}+)/u).map((part, index) => {
    const [count, word] = part.split(" ");
    return index % 2 && icons.has(word) ? h("span.amount", {}, count, token(icons.get(word))) : part;
  });
}

// On the table a card is brief; `inFull`, it has all its rules in words.
export function face(card, pieces, inFull = false) {
  const lines = inFull ? card.words : card.brief.map(pictured);
  return h("div.face", { style: tinted(card.colour) },
    h("div.name", {}, card.name),
    card.symbol && h("i.emblem", { "aria-hidden": "true" }, card.symbol),
    !inFull && card.printed.length > 0 && h("div.printed", {}, tokens(card.printed)),
    lines.length > 0 && h("div.words", {}, lines.map((line) => h("p", {}, line))),
    pieces);
}

function space(at, type, thing) {
  const pieces = (at.tokens.length > 0 || at.slots > 0) && h("div.pieces", {}, tokens(at.tokens, at.slots));
  const standing = at.standing.length > 0 && h("div.standing", {}, tokens(at.standing));
  const isPlot = !at.card && at.brief.length === 0 && (type === "track" || at.isPlot);
  const body = at.card
    ? face({ ...at.card, colour: at.card.colour ?? at.colour }, pieces)
    : isPlot ? h("div.plot", { style: tinted(at.colour) }, type !== "track" && h("small", {}, at.name), pieces) : face(at, pieces);
  const element = h("div.space", { style: { "--x": at.x, "--y": at.y } }, body, type === "track" && h("span.number", {}, at.name), standing);
  return thing(element, at.key, { ...at, ...(at.card && { ...at.card, where: at.name }), tokens: [...at.tokens, ...at.standing] });
}

function spaces(panel, thing) {
  const lines = panel.links.map(([x1, y1, x2, y2]) => svg("line", { x1, y1, x2, y2 }));
  const hasCards = panel.spaces.some((at) => at.card);
  return h(`div.spaces.${panel.type}`, { style: { "--columns": panel.columns } },
    lines.length > 0 && svg("svg", { class: "links", viewBox: `.5 .5 ${panel.columns} ${panel.rows}`, preserveAspectRatio: "none", "aria-hidden": "true" }, lines),
    panel.spaces.map((at) => space({ ...at, isPlot: hasCards }, panel.type, thing)));
}

function cells(panel, thing) {
  const { columns, rows } = panel;
  const isHex = panel.type === "hex";
  // In widths of a cell. Each row of hexes lies half a cell to the right of the one below.
  const [pitch, tall] = isHex ? [0.866, 1.155] : [1, 1];
  const [width, height] = [columns + (isHex ? (rows - 1) / 2 : 0), (rows - 1) * pitch + tall];
  const percent = (part, whole) => `${(100 * part) / whole}%`;
  const cell = (at) => {
    const [left, top] = [at.x - 1 + (isHex ? (rows - at.y) / 2 : 0), (at.y - 1) * pitch];
    const style = { left: percent(left, width), top: percent(top, height), width: percent(1, width), height: percent(tall, height) };
    const pieces = [...at.tokens, ...at.standing];
    const edges = panel.edges && [(at.y === 1 || at.y === rows) && ".ends", (at.x === 1 || at.x === columns) && ".sides"].filter(Boolean).join("");
    const element = h(`div.cell${(at.x + rows - at.y) % 2 ? ".dark" : ""}${edges || ""}`, { style },
      (at.x === 1 || at.y === rows) && h("small", {}, at.name), tokens(pieces));
    return thing(element, at.key, { ...at, tokens: pieces });
  };
  return h(`div.cells.${panel.type}`, { style: { "--ratio": width / height, "--across": width } }, panel.spaces.map(cell));
}

function pile(held, thing) {
  const card = (shown) => {
    const pieces = shown.tokens?.length > 0 && h("div.pieces", {}, tokens(shown.tokens));
    return thing(h(`div.card${shown.plain ? ".plain" : ""}`, {}, face(shown, pieces)), shown.key, shown);
  };
  return h("div.pile", {},
    held.title && h("small", {}, held.title),
    held.is_hidden ? h("div.back", { role: "img", "aria-label": t("{} unseen", held.size) }, h("b", {}, held.size))
      : held.cards.length > 0 ? h("div.cards", {}, held.cards.map(card)) : tokens(held.tokens, held.slots || 1));
}

function scale(panel, thing) {
  return h("div.scale", {}, panel.rows.map((row) => {
    const steps = row.steps.map((step) => h("div.step", {}, h("span.caption", {}, step.caption), tokens(step.tokens)));
    const element = h("div.steps", { style: tinted(row.face?.colour) }, row.title && h("div.heading", {}, row.title), steps);
    return row.face ? thing(element, row.face.key, row.face) : element;
  }));
}

const DRAW = {
  grid: cells,
  hex: cells,
  scale,
  zone: (panel, thing) => panel.piles.map((held) => pile(held, thing)),
};

export function panels(view, thing) {
  icons = new Map(Object.entries(view.icons));
  return view.panels.map((panel) => {
    const style = { "--width": panel.width, "--ground": panel.colour, "--on-ground": inkOn(panel.colour) };
    const element = h(`section.panel.of-${panel.type}`, { style }, h(DRAW[panel.type] === cells ? "h2.unseen" : "h2", {}, panel.title), (DRAW[panel.type] ?? spaces)(panel, thing));
    return panel.type === "zone" ? thing(element, panel.key, { name: panel.title, words: [], printed: [], isQuiet: true }) : element;
  });
}

export function players(view, thing) {
  icons = new Map(Object.entries(view.icons));
  return view.players.map((player, seat) => {
    const result = view.results[seat];
    const name = h("h2", {}, token(player.token), h("span", {}, player.name),
      view.bots[seat] && h("small", {}, t("Bot: {}", view.bots[seat])),
      result && h("b.rank", {}, `${result.rank === 1 ? "★" : `#${result.rank}`} ${result.score}`));
    return h(`section.player${seat === view.to_move ? ".active" : ""}`, { style: tinted(player.token.colour) },
      thing(name, player.key, { name: player.name, words: [], printed: [], isQuiet: true }),
      player.tokens.length > 0 && tokens(player.tokens), player.piles.map((held) => pile(held, thing)));
  });
}
