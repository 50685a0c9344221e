// Cards, tiles and piles.

/** @import { Tag } from "./elements.js" */
/** @import { Face, Piece, Pile, Token } from "./payloads.js" */
/** @import { ComponentChildren } from "./vendor/preact.module.js" */
import { classNames, h } from "./elements.js";
import { _ } from "./i18n.js";
import { picture, tintStyle, token, tokens } from "./tokens.js";

/**
 * Anything on the table that can be pointed at: a card, a space, a zone or a player.
 * `where` names the space that a card lies on. A group, such as a zone, holds other things.
 * @typedef {Partial<Face> & { name: string, tokens?: Token[], slots?: number, where?: string, isGroup?: true }} Thing
 */

/**
 * What the board needs from the table. `interactive` makes an element respond to the pointer and the keyboard.
 * @typedef {object} Scene
 * @property {Map<string, Piece>} icons
 * @property {(element: Tag, key: string, thing: Thing) => ComponentChildren} interactive
 */

/** Draws "3 coins", or a coin's symbol, with a coin. @param {string} line @param {Scene["icons"]} icons */
export function withIcons(line, icons) {
  /** @param {string} text */
  const symbols = (text) =>
    text.split(/([^\p{L}\p{N}\s])/u).map((part, index) => {
      const icon = index % 2 === 1 && icons.get(part);
      return icon ? token(icon, index) : part;
    });
  return line.split(/(\d+ \p{L}+)/u).map((part, index) => {
    const [count, word] = part.split(" ");
    const icon = index % 2 === 1 && icons.get(word);
    return icon ? h("span.amount", {}, count, token(icon)) : symbols(part);
  });
}

/** @param {Thing} thing */
export function piecesOn({ tokens: pieces = [], slots = 0 }) {
  return (pieces.length > 0 || slots > 0) && h("div.pieces", {}, tokens(pieces, slots));
}

/** @param {Thing} card */
function illustration(card) {
  const { name, shape, colour, symbol } = card;
  if (card.picture) return picture(card.picture);
  if (shape && colour) return h("div.figurine", {}, token({ shape, colour, symbol: symbol ?? "", title: name }));
  return symbol && h("i.emblem", { "aria-hidden": true }, symbol);
}

/** @param {Thing} card @param {Token[][]} printed @param {ComponentChildren[]} lines */
function face(card, printed, lines) {
  const groups = printed.map((group) => tokens(group));
  const paragraphs = lines.map((line) => h("p", {}, line));
  return h(
    "div.face",
    { style: tintStyle(card.colour), class: classNames({ illustrated: card.picture }) },
    h("div.name", {}, card.name),
    h("div.middle", {}, illustration(card), piecesOn(card)),
    groups.length > 0 && h("div.printed", {}, groups),
    paragraphs.length > 0 && h("div.words", {}, paragraphs),
  );
}

/** A card as it lies on the table. @param {Thing} card @param {Scene} scene */
export function briefFace(card, { icons }) {
  const lines = (card.brief ?? []).map((line) => withIcons(line, icons));
  return face(card, card.printed ?? [], lines);
}

/** A card with all its rules in words. @param {Thing} card */
export const fullFace = (card) => face(card, [], card.words ?? []);

/** @param {Pile} held @param {Scene} scene */
export function pile(held, scene) {
  const cards = held.cards.map((card, index) => {
    const key = `${held.zone}/${card.key}`;
    // Copies of a card share a key, so Preact needs the index too.
    const attributes = { key: `${index} ${key}`, class: classNames({ plain: "is_plain" in card }) };
    return scene.interactive(h("div.card", attributes, briefFace(card, scene)), key, card);
  });
  const content = () => {
    if (cards.length > 0) return h("div.cards", {}, cards);
    if (!held.is_hidden || held.size === 0) return tokens(held.tokens, held.slots || 1);
    return h("div.back", { role: "img", "aria-label": _("{} unseen", held.size) }, h("b", {}, held.size));
  };
  return h("div.pile", {}, held.title && h("small", {}, held.title), content());
}
