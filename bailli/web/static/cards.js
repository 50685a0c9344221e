// Cards, tiles and piles.

/** @import { Tag } from "./elements.js" */
/** @import { Face, Piece, Pile, Token } from "./payloads.js" */
/** @import { ComponentChildren } from "./vendor/preact.module.js" */
import { classNames, h } from "./elements.js";
import { _ } from "./i18n.js";
import { addressOf, isOwnPicture, picture, textColourOn, tintStyle, token, tokens, withCode } from "./tokens.js";

const MOST_SPREAD_OUT = 8;

/**
 * Anything on the table that can be pointed at: a card, a space, a zone or a player.
 * `where` names the space that a card lies on. A group, such as a zone, holds other things.
 * @typedef {Partial<Face> & { name: string, tokens?: Token[], slots?: number, turns?: number, where?: string, isGroup?: true }} Thing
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

/** The corners of a tile, clockwise, in a box from -1 to 1. @type {Record<number, number[][]>} */
const OUTLINES = {
  4: [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
  ],
  6: [
    [0, -1.155],
    [1, -0.577],
    [1, 0.577],
    [0, 1.155],
    [-1, 0.577],
    [-1, -0.577],
  ],
};

/** A tile as it is turned: its own picture, or else a wedge for each stretch of its border. @param {Thing} tile */
export function tileImage({ name, sides = 0, border = [], picture: own, turns = 0 }) {
  const [corners, stretches] = [OUTLINES[sides], border.length / sides];
  const hasPicture = own && isOwnPicture(own);
  if (!corners || !(hasPicture || border.length > 0)) return null;
  /** A point of the border, counted in stretches. @param {number} along */
  const point = (along) => {
    const place = along / stretches + turns;
    const [from, to] = [0, 1].map((next) => corners[(Math.floor(place) + next) % sides]);
    return from.map((start, axis) => start + (to[axis] - start) * (place % 1));
  };
  const wedges = border.map(({ colour }, at) =>
    h("polygon", { points: `0,0 ${point(at)} ${point(at + 1)}`, fill: colour, stroke: colour }),
  );
  const marks = border.map(({ colour, symbol }, at) => {
    const [x, y] = point(at + 0.5).map((to) => to * 0.72);
    return symbol !== border[at - 1]?.symbol || stretches === 1
      ? h("text", { x, y, fill: textColourOn(colour) }, symbol)
      : null;
  });
  const half = sides === 4 ? 1 : 1.155;
  // It covers the tile however it is turned.
  const cover = { x: -half, y: -half, width: 2 * half, height: 2 * half, preserveAspectRatio: "xMidYMid slice" };
  const face = hasPicture
    ? h("image", { href: addressOf(own), ...cover, transform: `rotate(${(turns * 360) / sides})` })
    : marks;
  const [viewBox, rim] = [`-1 ${-half} 2 ${2 * half}`, h("polygon.rim", { points: corners.join(" ") })];
  return h("svg.tile", { viewBox, class: `of-${sides}`, role: "img", "aria-label": name }, wedges, face, rim);
}

/** @param {[number, number][]} cells @param {string | null} [colour] */
function shapeImage(cells, colour) {
  const [rows, columns] = [0, 1].map((axis) => cells.map((cell) => cell[axis]));
  const [top, left] = [Math.min(...rows), Math.min(...columns)];
  const [height, width] = [Math.max(...rows) - top + 1, Math.max(...columns) - left + 1];
  // Rows count upwards.
  const squares = cells.map(([row, column]) =>
    h("rect", { x: column - left, y: height - 1 - (row - top), width: 1, height: 1, fill: colour ?? "#cdb680" }),
  );
  const attributes = { viewBox: `-0.1 -0.1 ${width + 0.2} ${height + 0.2}`, style: { width: `${1.3 * width}em` } };
  return h("svg.cells-of", { ...attributes, "aria-hidden": true }, squares);
}

/** @param {Thing} card */
function illustration(card) {
  const { name, shape, colour, symbol, cells = [] } = card;
  const drawing = tileImage(card) ?? (cells.length > 0 && !card.picture && shapeImage(cells, colour));
  if (drawing) return h("div.figurine", {}, drawing);
  if (card.picture) return picture(card.picture);
  if (shape && colour) return h("div.figurine", {}, token({ shape, colour, symbol: symbol ?? "", title: name }));
  return symbol && h("i.emblem", { "aria-hidden": true }, symbol);
}

/** @param {Thing} card @param {Token[][]} printed @param {ComponentChildren[]} lines */
function face(card, printed, lines) {
  const groups = printed.map((group) => tokens(group));
  const longestWord = Math.max(...card.name.split(/[\s–-]/).map((word) => word.length));
  const illustrated = card.picture && !tileImage(card);
  const paragraphs = lines.map((line) => h("p", {}, line));
  return h(
    "div.face",
    { style: { ...tintStyle(card.colour), "--letters": longestWord }, class: classNames({ illustrated }) },
    h("div.name", {}, card.name),
    h("div.middle", {}, illustration(card), piecesOn(card)),
    groups.length > 0 && h("div.printed", {}, groups),
    paragraphs.length > 0 && h("div.words", {}, paragraphs),
  );
}

/** A card as it lies on the table. @param {Thing} card @param {Scene} scene */
export function briefFace(card, { icons }) {
  const lines = (card.brief ?? []).map((line) => withCode(line, (text) => withIcons(text, icons)));
  return face(card, card.printed ?? [], lines);
}

/** A card with all its rules in words. @param {Thing} card */
export const fullFace = (card) => face(card, [], card.words?.map((line) => withCode(line)) ?? []);

/** It has nothing but its name and its colour. @param {Thing} card */
function isBare(card) {
  const parts = [card.brief, card.printed, card.tokens, card.border, card.cells];
  return !parts.some((part) => part?.length) && !(card.picture || card.symbol || card.shape);
}

/** In a large pile on the table, cards that look alike share a stack. @param {Pile} held @param {boolean} isShared */
function stacks({ cards }, isShared) {
  if (!isShared || cards.length <= MOST_SPREAD_OUT) return cards.map((card) => [card]);
  /** @type {Map<string, Pile["cards"]>} */
  const alike = new Map(cards.map((card) => [JSON.stringify(card), []]));
  for (const card of cards) alike.get(JSON.stringify(card))?.push(card);
  return [...alike.values()];
}

/** @param {Pile} held @param {Scene} scene */
export function pile(held, scene, { isShared = false } = {}) {
  const cards = stacks(held, isShared).map(([card, ...copies], index) => {
    const key = `${held.zone}/${card.key}`;
    const count = copies.length > 0 && h("b.copies", {}, `×${copies.length + 1}`);
    // Copies of a card share a key, so Preact needs the index too.
    const attributes = { key: `${index} ${key}`, class: classNames({ plain: "is_plain" in card, bare: isBare(card) }) };
    return scene.interactive(h("div.card", attributes, briefFace(card, scene), count), key, card);
  });
  const content = () => {
    if (cards.length > 0) return h("div.cards", {}, cards);
    if (!held.is_hidden || held.size === 0) return tokens(held.tokens, held.slots || 1);
    return h("div.back", { role: "img", "aria-label": _("{} unseen", held.size) }, h("b", {}, held.size));
  };
  return h("div.pile", {}, held.title && h("small", {}, held.title), content());
}
