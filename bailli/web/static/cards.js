// Cards, tiles and piles. Here and on the board, `scene.thing` makes an element answer to the pointer and the keys.

import { h, stamped } from "./dom.js";
import { picture, tinted, token, tokens } from "./tokens.js";
import { t } from "./words.js";

// "3 coins", or a coin's symbol, is drawn as a coin.
export function pictured(line, icons) {
  const bySymbol = (text) =>
    text
      .split(/([^\p{L}\p{N}\s])/u)
      .map((part, index) => (index % 2 && icons.has(part) ? token(icons.get(part)) : part));
  return line.split(/(\d+ \p{L}+)/u).map((part, index) => {
    const [count, word] = part.split(" ");
    return index % 2 && icons.has(word) ? h("span.amount", {}, count, token(icons.get(word))) : bySymbol(part);
  });
}

export function piecesOn({ tokens: pieces = [], slots }) {
  return (pieces.length > 0 || slots > 0) && h("div.pieces", {}, tokens(pieces, slots));
}

function art(card) {
  if (card.picture) return picture(card.picture);
  if (card.shape && card.colour)
    return h("div.figurine", {}, token({ ...card, symbol: card.symbol ?? "", title: card.name }));
  return card.symbol && h("i.emblem", { "aria-hidden": "true" }, card.symbol);
}

function laidOut(card, printed, lines) {
  return h(
    "div.face",
    { style: tinted(card.colour), is: { illustrated: card.picture } },
    h("div.name", {}, card.name),
    h("div.middle", {}, art(card), piecesOn(card)),
    printed.length > 0 &&
      h(
        "div.printed",
        {},
        printed.map((group) => tokens(group)),
      ),
    lines.length > 0 &&
      h(
        "div.words",
        {},
        lines.map((line) => h("p", {}, line)),
      ),
  );
}

// As it lies on the table.
export function face(card, { icons, edition }) {
  const lines = () => card.brief.map((line) => pictured(line, icons));
  return stamped([card, edition], () => laidOut(card, card.printed, lines()));
}

// With all its rules in words.
export function fullFace(card) {
  return laidOut(card, [], card.words ?? []);
}

export function pile(held, scene) {
  const card = (shown) => {
    const element = h("div.card", { is: { plain: shown.is_plain } }, face(shown, scene));
    return scene.thing(element, `${held.zone}/${shown.key}`, shown);
  };
  const content = () => {
    if (held.cards.length > 0) return h("div.cards", {}, held.cards.map(card));
    if (!held.is_hidden || held.size === 0) return tokens(held.tokens, held.slots || 1);
    return h("div.back", { role: "img", "aria-label": t("{} unseen", held.size) }, h("b", {}, held.size));
  };
  return h("div.pile", {}, held.title && h("small", {}, held.title), content());
}
