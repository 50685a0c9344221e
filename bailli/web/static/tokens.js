// Pieces and pictures. Each piece bears a number or a symbol, so colour is never the only way to tell two apart.

import { h, stamped, svg } from "./dom.js";

// In a box of 24 by 24: the outline, the middle of the symbol, and any lines inside.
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

// Our own file, put in the page once so that its styles and colours reach the pictures.
export async function loadPictures() {
  const text = await (await fetch("pictures.svg")).text();
  document.body.append(new DOMParser().parseFromString(text, "image/svg+xml").documentElement);
}

export function picture(name) {
  const drawing = svg("use", { href: `#picture-${name}` });
  const attributes = { viewBox: "0 0 80 50", preserveAspectRatio: "xMidYMax", "aria-hidden": "true" };
  return h("div.picture", {}, svg("svg", attributes, drawing));
}

// Black or white, whichever reads better on a colour.
export function inkOn(colour) {
  if (!colour) return null;
  const hex = colour.length === 4 ? colour.replace(/\w/g, "$&$&") : colour;
  const [r, g, b] = [1, 3, 5].map((at) => (parseInt(hex.slice(at, at + 2), 16) / 255) ** 2.2);
  return 0.2126 * r + 0.7152 * g + 0.0722 * b > 0.23 ? "#211a12" : "#ffffff";
}

export const tinted = (colour) => ({ "--tint": colour ?? "initial", "--ink": inkOn(colour) ?? "initial" });

function emblem({ shape, symbol, colour, picture }) {
  if (picture) return svg("use", { href: `#picture-${picture}`, x: 1.5, y: 3, width: 21, height: 18 });
  const [x, y] = SHAPES[shape].at;
  const size = symbol.length > 2 ? 8 : shape === "figure" || symbol.length > 1 ? 11 : 13;
  // The selector asks for the symbol as text, where a phone would draw an emoji.
  return svg("text", { x, y, fill: inkOn(colour), "font-size": size }, symbol.replace(/[\u2600-\u27bf]/g, "$&\ufe0e"));
}

function drawing(piece) {
  const { outline, lines } = SHAPES[piece.shape];
  const badge = piece.badge && svg("g", { class: "badge" }, svg("circle", { r: 3.4 }), svg("text", {}, piece.badge));
  return svg(
    "svg",
    { viewBox: "0 0 24 24", role: "img", "aria-label": piece.title },
    svg("title", {}, piece.title),
    svg("path", { class: "underside", d: outline }),
    svg("path", { class: "body", d: outline, fill: piece.colour }),
    svg("path", { class: "outline", d: outline }),
    lines && svg("path", { class: "lines", d: lines }),
    emblem(piece),
    badge,
  );
}

// A piece with `text` is a fact in words, and has no shape.
function drawnToken(piece) {
  const { text, value, count, title } = piece;
  if (text !== undefined) return h("span.fact", {}, text, value !== undefined && h("b", {}, value));
  const is = { large: piece.large, nil: count === 0, counted: count !== undefined };
  return h(
    `span.token.is-${piece.shape}`,
    { is, "data-piece": title, style: { "--tint": piece.colour } },
    drawing(piece),
    is.counted && h("b", {}, count),
    piece.named && h("small", {}, title),
  );
}

export const token = (piece) => stamped(piece, () => drawnToken(piece));

// `slots` is how many places there are, taken or not.
export function tokens(pieces, slots = 0) {
  if (!slots) return h("span.tokens", {}, pieces.map(token));
  const [placed, facts] = [pieces.filter((piece) => piece.shape), pieces.filter((piece) => !piece.shape)];
  const free = Array.from({ length: Math.max(0, slots - placed.length) }, () => h("span.slot"));
  return h("span.tokens", {}, placed.map(token), free, facts.map(token));
}
