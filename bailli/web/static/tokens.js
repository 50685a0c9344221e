// Pieces and pictures. Each piece bears a number or a symbol, so colour is never the only way to tell two apart.

/** @import { Piece, Shape, Token } from "./payloads.js" */
import { backEnd } from "./api.js";
import { classNames, h } from "./elements.js";

/**
 * In a box of 24 by 24: the outline, the centre of the symbol, and any lines inside.
 * @type {Record<Shape, { outline: string, at: [number, number], lines?: string }>}
 */
const SHAPES = {
  disc: { outline: "M12 1.5a10.5 10.5 0 1 0 .01 0z", at: [12, 12] },
  ring: { outline: "M12 1.5a10.5 10.5 0 1 0 .01 0z", at: [12, 12], lines: "M12 4.5a7.5 7.5 0 1 0 .01 0z" },
  block: {
    outline: "M1.5 6l4.5-4.5h16.5v16.5l-4.5 4.5h-16.5z",
    at: [9.7, 14.3],
    lines: "M1.5 6h16.5v16.5M18 6l4.5-4.5",
  },
  figure: {
    outline:
      "M12 .8c3.4 0 4.4 3.4 3.3 6.2 3.7 1 7.7 2.6 7.7 4.5 0 1.8-3 1.7-5 1.5 1 3.5 4 7 4 10h-7l-3-3-3 3H2" +
      "c0-3 3-6.5 4-10-2 .2-5 .3-5-1.5C1 9.6 5 8 8.7 7 7.6 4.2 8.6.8 12 .8z",
    at: [12, 13],
  },
  hut: { outline: "M3 22.5V11L12 1.5 21 11v11.5z", at: [12, 15] },
  pillar: { outline: "M5 3c0-4 14-4 14 0v17c0 4-14 4-14 0z", at: [12, 14], lines: "M5 3c0 4 14 4 14 0" },
  banner: { outline: "M3 1.5h18v21L12 18l-9 4.5z", at: [12, 10] },
  patch: { outline: "M3 1h18q2 0 2 2v18q0 2-2 2H3q-2 0-2-2V3q0-2 2-2z", at: [12, 12] },
  star: { outline: "M12 .5l4 6.5 7.5 2-4.8 6 .5 8-7.2-3-7.2 3 .5-8L.5 9 8 7z", at: [12, 13] },
};

/** The pictures go into the page itself, so that its styles and colours apply to them. */
export async function loadPictures() {
  const text = await (await fetch(new URL("pictures.svg", import.meta.url))).text();
  document.body.append(new DOMParser().parseFromString(text, "image/svg+xml").documentElement);
}

/** The designer's pictures are only ever shown as images, in which nothing runs. @param {string} name */
export const isOwnPicture = (name) => name.includes("/");

/** @param {string} name */
export const addressOf = (name) => backEnd.pictures[name] ?? name;

/** @param {string} name */
export function picture(name) {
  if (isOwnPicture(name)) return h("div.picture.own", { style: { backgroundImage: `url(${addressOf(name)})` } });
  const attributes = { viewBox: "0 0 80 50", preserveAspectRatio: "xMidYMax", "aria-hidden": true };
  return h("div.picture", {}, h("svg", attributes, h("use", { href: `#picture-${name}` })));
}

/** Black or white, whichever reads better on this colour. @param {string | null} [colour] */
export function textColourOn(colour) {
  if (!colour) return undefined;
  const hex = colour.length === 4 ? colour.replace(/\w/g, "$&$&") : colour;
  const [r, g, b] = [1, 3, 5].map((at) => (parseInt(hex.slice(at, at + 2), 16) / 255) ** 2.2);
  return 0.2126 * r + 0.7152 * g + 0.0722 * b > 0.23 ? "#211a12" : "#ffffff";
}

/** @param {string | null} [colour] */
export const tintStyle = (colour) => ({ "--tint": colour ?? "initial", "--ink": textColourOn(colour) ?? "initial" });

/** @param {Piece} piece */
function pieceSymbol({ shape, symbol, colour, picture }) {
  if (picture && isOwnPicture(picture))
    return h("image", { href: addressOf(picture), x: 3, y: 3, width: 18, height: 18 });
  if (picture) return h("use", { href: `#picture-${picture}`, x: 1.5, y: 3, width: 21, height: 18 });
  const [x, y] = SHAPES[shape].at;
  const size = symbol.length > 2 ? 8 : shape === "figure" || symbol.length > 1 ? 11 : 13;
  // U+FE0E stops a phone from drawing the symbol as an emoji.
  const text = symbol.replace(/[\u2600-\u27bf]/g, "$&\ufe0e");
  return h("text", { x, y, fill: textColourOn(colour), "font-size": size }, text);
}

/** @param {Piece} piece */
function pieceImage(piece) {
  const { outline, lines } = SHAPES[piece.shape];
  return h(
    "svg",
    { viewBox: "0 0 24 24", role: "img", "aria-label": piece.title },
    h("title", {}, piece.title),
    h("path.underside", { d: outline }),
    h("path.body", { d: outline, fill: piece.colour }),
    h("path.outline", { d: outline }),
    lines && h("path.lines", { d: lines }),
    pieceSymbol(piece),
    piece.badge && h("g.badge", {}, h("circle", { r: 3.4 }), h("text", {}, piece.badge)),
    piece.figure && h("g.badge.figure", {}, h("circle", { r: 4 }), h("text", {}, piece.figure.value)),
  );
}

/** The places of a die's pips, on a grid of 3 by 3. */
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** @param {{ text: string, value: string }} roll */
export function die({ text, value }) {
  const pips = PIPS[Number(value) - 1]?.map((at) =>
    h("circle", { cx: 6 + 6 * (at % 3), cy: 6 + 6 * Math.floor(at / 3), r: 2.1 }),
  );
  const face = h("rect", { x: 1, y: 1, width: 22, height: 22, rx: 4 });
  const [shown, label] = [pips ?? h("text", { x: 12, y: 12 }, value), `${text} ${value}`];
  return h("span.die", {}, h("svg", { viewBox: "0 0 24 24", role: "img", "aria-label": label }, face, shown), text);
}

/** What a move costs and gives. @param {{ pays: Piece[], gains: Piece[], hasCatch?: boolean }} deal */
export function price({ pays, gains, hasCatch }) {
  /** @param {Piece[]} pieces @param {string} sign */
  const signed = (pieces, sign) =>
    pieces.map(({ count, ...piece }) => h("span.amount", {}, `${sign}${count}`, token(piece)));
  return pays.length + gains.length > 0 && h("span.price", {}, signed(pays, "−"), signed(gains, "+"), hasCatch && "…");
}

/**
 * Where the rules could not be put into words, the server marks them off.
 * @template T @param {string} line @param {(text: string) => T} [plain]
 */
export const withCode = (line, plain) =>
  line.split(/[⟦⟧]/).map((part, index) => (index % 2 ? h("code", {}, part) : (plain?.(part) ?? part)));

/** @param {Token} shown */
export const tokenName = (shown) => ("text" in shown ? shown.text : shown.title);

/** @param {Token} shown @param {number} index Its place in a list. */
export function token(shown, index = 0) {
  if ("text" in shown) {
    if (shown.is_a_die) return die({ text: "", value: shown.value ?? "" });
    return h("span.fact", {}, h("span", {}, shown.text), shown.value !== undefined && h("b", {}, shown.value));
  }
  const { count, title, large } = shown;
  const counted = count !== undefined;
  return h(
    `span.token.is-${shown.shape}`,
    {
      // A different piece gets a new element, which plays the animation of its arrival.
      key: `${index} ${title}`,
      class: classNames({ large, counted, nil: count === 0 }),
      "data-piece": title,
      style: { "--tint": shown.colour },
    },
    pieceImage(shown),
    counted && h("b", {}, count),
    shown.named && h("small", {}, title, shown.figure && `, ${shown.figure.text} ${shown.figure.value}`),
  );
}

/** @param {Token[]} list @param {number} slots How many places there are for pieces, taken or not. */
export function tokens(list, slots = 0) {
  if (!slots) return h("span.tokens", {}, list.map(token));
  const [pieces, facts] = [list.filter((shown) => "shape" in shown), list.filter((shown) => "text" in shown)];
  const free = Array.from({ length: Math.max(0, slots - pieces.length) }, () => h("span.slot"));
  return h("span.tokens", {}, [...pieces.map(token), ...free, ...facts.map(token)]);
}
