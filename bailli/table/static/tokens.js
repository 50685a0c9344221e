// Pieces. Each bears a number or a symbol, so colour is never the only way to tell two apart.

import { h, svg } from "./dom.js";

// An outline, and the height of its symbol's middle, in a box of 24 by 24.
const SHAPES = {
  disc: ["M12 1.5a10.5 10.5 0 1 0 .01 0z", 12],
  ring: ["M8 1.5h8l6.5 6.5v8L16 22.5H8L1.5 16V8z", 12],
  block: ["M5 2.5h14q2.5 0 2.5 2.5v14q0 2.5-2.5 2.5H5q-2.5 0-2.5-2.5V5q0-2.5 2.5-2.5z", 12],
  figure: ["M12 .8c3.4 0 4.4 3.4 3.3 6.2 3.7 1 7.7 2.6 7.7 4.5 0 1.8-3 1.7-5 1.5 1 3.5 4 7 4 10h-7l-3-3-3 3H2c0-3 3-6.5 4-10-2 .2-5 .3-5-1.5C1 9.6 5 8 8.7 7 7.6 4.2 8.6.8 12 .8z", 13],
  hut: ["M3 22.5V11L12 1.5 21 11v11.5z", 15],
  pillar: ["M4 4.5c0-4.5 16-4.5 16 0v15c0 4.5-16 4.5-16 0z", 12.5],
  banner: ["M3 1.5h18v21L12 18l-9 4.5z", 10],
  patch: ["M1 1h22v22H1z", 12],
  star: ["M12 .5l4 6.5 7.5 2-4.8 6 .5 8-7.2-3-7.2 3 .5-8L.5 9 8 7z", 13],
};

// Black or white, whichever reads better on a colour.
export function inkOn(colour) {
  if (!colour) return null;
  const hex = colour.length === 4 ? colour.replace(/\w/g, "$&$&") : colour;
  const [r, g, b] = [1, 3, 5].map((at) => (parseInt(hex.slice(at, at + 2), 16) / 255) ** 2.2);
  return 0.2126 * r + 0.7152 * g + 0.0722 * b > 0.2 ? "#211a12" : "#ffffff";
}

export function token(piece) {
  if (piece.text !== undefined) return h("span.fact", {}, piece.text, piece.value !== undefined && h("b", {}, piece.value));
  const [outline, middle] = SHAPES[piece.shape];
  const size = piece.symbol.length > 2 ? 8 : piece.shape === "figure" || piece.symbol.length > 1 ? 11 : 13;
  const picture = svg("svg", { viewBox: "0 0 24 24", role: "img", "aria-label": piece.title },
    svg("title", {}, piece.title),
    svg("path", { d: outline, fill: piece.colour }),
    svg("text", { x: 12, y: middle, fill: inkOn(piece.colour), "font-size": size }, piece.symbol),
    piece.badge && [svg("circle", { cx: 20, cy: 20, r: 3.6 }), svg("text", { x: 20, y: 20, "font-size": 5.5 }, piece.badge)]);
  const classes = `${piece.large ? ".large" : ""}${piece.count === 0 ? ".nil" : ""}${piece.count === undefined ? "" : ".counted"}`;
  return h(`span.token.is-${piece.shape}${classes}`, {}, picture, piece.count !== undefined && h("b", {}, piece.count), piece.named && h("small", {}, piece.title));
}

// `slots` is how many places there are, taken or not.
export function tokens(pieces, slots = 0) {
  if (!slots) return h("span.tokens", {}, pieces.map(token));
  const [placed, facts] = [pieces.filter((piece) => piece.shape), pieces.filter((piece) => !piece.shape)];
  const free = Array.from({ length: Math.max(0, slots - placed.length) }, () => h("span.slot"));
  return h("span.tokens", {}, placed.map(token), free, facts.map(token));
}
