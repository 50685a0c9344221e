// Boards whose spaces have fixed places: grids of squares or of hexes, and maps of routes.

/** @import { Scene } from "./cards.js" */
/** @import { BoardPanel, Border, Route, Space } from "./payloads.js" */
import { tileImage } from "./cards.js";
import { classNames, h } from "./elements.js";
import { isOwnPicture, picture, tintStyle, token, tokens } from "./tokens.js";

/** @param {number} part @param {number} whole */
export const percent = (part, whole) => `${(100 * part) / whole}%`;

/** @param {Space} at */
const piecesOf = (at) => [...at.tokens, ...at.standing];

/** The colour of the first piece that a player has there. @param {Space} at */
const ownersColour = (at) => piecesOf(at).find((shown) => "shape" in shown && shown.is_a_players)?.colour;

/** A cell has room for a value, but not for its label. @param {Space} at */
function cellContent(at) {
  const { card } = at;
  if (!card) return [at.picture && picture(at.picture), tokens(piecesOf(at))];
  const pieces = piecesOf(at).filter((shown) => "shape" in shown);
  return [tileImage({ ...card, turns: at.turns }) ?? h("span.tile-name", {}, card.name), tokens(pieces)];
}

/** What the colours on the tiles' sides stand for. @param {BoardPanel} panel */
function legend({ spaces }) {
  const edges = new Map(
    spaces
      .flatMap(({ card }) => (card && !isOwnPicture(card.picture ?? "") ? card.border : []))
      .map((edge) => [edge.title, edge]),
  );
  const items = [...edges.values()].map(({ title, colour }) =>
    token({ shape: "patch", colour, symbol: title[0].toUpperCase(), title, named: true }),
  );
  return items.length > 0 && h("div.legend", {}, items);
}

/** @param {BoardPanel} panel @param {Scene} scene */
export function cells(panel, scene) {
  const { columns, rows, spaces } = panel;
  // In widths of a cell. Each row of hexes lies half a cell to the right of the one below.
  const [rowPitch, cellHeight, rowShift] = panel.type === "hex" ? [0.866, 1.155, 0.5] : [1, 1, 0];
  /** @param {{ x: number, y: number }} at */
  const leftOf = ({ x, y }) => x - 1 + (rows - y) * rowShift;
  const [first, last] = [Math.min, Math.max].map((most) => spaces.map(leftOf).reduce((a, b) => most(a, b)));
  const [width, height] = [last - first + 1, (rows - 1) * rowPitch + cellHeight];
  const isWhole = spaces.length === columns * rows;
  const drawn = spaces.map((at) => {
    const style = {
      left: percent(leftOf(at) - first, width),
      top: percent((at.y - 1) * rowPitch, height),
      width: percent(1, width),
      height: percent(cellHeight, height),
      "--ground": at.card?.colour ?? at.colour ?? undefined,
    };
    const classes = classNames({
      dark: isWhole && (at.x + rows - at.y) % 2,
      tiled: at.card,
      ends: panel.edges && [1, rows].includes(at.y),
      sides: panel.edges && [1, columns].includes(at.x),
    });
    const name = isWhole && (at.x === 1 || at.y === rows) && h("small", {}, at.name);
    const element = h("div.cell", { class: classes, style }, name, cellContent(at));
    const thing = { ...at, ...(at.card && { ...at.card, where: at.name }), tokens: piecesOf(at) };
    return scene.interactive(element, at.key, thing);
  });
  /** @param {Border} at */
  const border = (at) => {
    const [across, down] = at.offset;
    const style = {
      left: percent(leftOf(at) - first + 0.5 + across, width),
      top: percent((at.y - 1) * rowPitch + cellHeight / 2 + down, height),
      "--angle": `${at.angle ?? 0}deg`,
      ...tintStyle(ownersColour(at)),
    };
    const classes = classNames({ side: at.angle !== null, corner: at.angle === null, owned: ownersColour(at) });
    const element = h("div.border", { class: classes, style }, tokens(piecesOf(at)));
    return scene.interactive(element, at.key, { ...at, tokens: piecesOf(at) });
  };
  const attributes = {
    class: classNames({ loose: !isWhole, bordered: panel.borders }),
    style: { "--ratio": width / height, "--across": width },
  };
  return [h(`div.cells.${panel.type}`, attributes, drawn, panel.borders?.map(border)), legend(panel)];
}

/** Each route is a line in its own colour, and then in its owner's. @param {BoardPanel} panel @param {Scene} scene */
export function map(panel, scene) {
  const { columns, rows, routes = [] } = panel;
  /** @param {{ x: number, y: number }} at */
  const place = ({ x, y }) => ({ left: percent(x - 0.5, columns), top: percent(y - 0.5, rows) });
  /** @param {number[][]} points */
  const through = (...points) => points.map(([x, y]) => `${x - 0.5},${y - 0.5}`).join(" ");
  /** @param {Route} route */
  const line = (route) => {
    const [points, owner] = [through(route.ends[0], [route.x, route.y], route.ends[1]), ownersColour(route)];
    const inner = h("polyline", { points, stroke: owner ?? route.colour ?? "#e9e2d0" });
    return h("g", { class: classNames({ owned: owner }) }, h("polyline.casing", { points }), inner);
  };
  const bare = panel.links.map(({ from, to }) => h("polyline.bare", { points: through(from, to) }));
  const drawing = { viewBox: `0 0 ${columns} ${rows}`, preserveAspectRatio: "none", "aria-hidden": true };
  const labels = routes.map((route) => {
    const style = { ...place(route), ...tintStyle(ownersColour(route) ?? route.colour) };
    const element = h("div.route", { style }, piecesOf(route).length > 0 ? tokens(piecesOf(route)) : route.caption);
    return scene.interactive(element, route.key, { ...route, tokens: piecesOf(route) });
  });
  const towns = panel.spaces.map((at) => {
    const content = [h("b", {}, at.name), at.card && h("small", {}, at.card.name), tokens(piecesOf(at))];
    const element = h("div.town", { style: { ...place(at), ...tintStyle(at.colour) } }, content);
    return scene.interactive(element, at.key, { ...at, tokens: piecesOf(at) });
  });
  const style = { "--columns": columns, "--rows": rows };
  return h("div.map", { style }, h("svg", drawing, bare, routes.map(line)), labels, towns);
}
