// The panels and the players' mats, as the server describes them.

import { face, pictured, piecesOn, pile } from "./cards.js";
import { h, svg } from "./dom.js";
import { inkOn, picture, tinted, token, tokens } from "./tokens.js";
import { t } from "./words.js";

export const narrow = matchMedia("(max-width: 860px)");
const NARROW_COLUMNS = { cards: 3, stones: 5 };
const MOST_SPACES_IF_ROOMY = 16;

const percent = (part, whole) => `${(100 * part) / whole}%`;

// Spaces: of a track, a graph or a kind

function body(at, panel, scene) {
  if (at.card)
    return face({ ...at.card, colour: at.colour ?? at.card.colour, tokens: at.tokens, slots: at.slots }, scene);
  if (at.brief.length > 0 || at.picture || !(panel.holds_cards || panel.type === "track")) return face(at, scene);
  return h("div.plot", { style: tinted(at.colour) }, panel.type !== "track" && h("small", {}, at.name), piecesOn(at));
}

function space(at, panel, scene) {
  const standing = h("div.standing", {}, tokens(at.standing));
  const about = { ...at, ...(at.card && { ...at.card, where: at.name }), tokens: [...at.tokens, ...at.standing] };
  const is = { "on-ground": !at.card && at.picture && panel.type !== "kind" };
  const element = h(
    "div.space",
    { is },
    body(at, panel, scene),
    panel.type === "track" && h("span.number", {}, at.name),
    standing,
  );
  const way = at.way && h(`div.way.${at.way}`);
  return h("div.place", { style: { "--x": at.x, "--y": at.y } }, way, scene.thing(element, at.key, about));
}

// Fold a track into rows, and say which way the road leaves each space.
function wound(panel) {
  const most = NARROW_COLUMNS[panel.holds_cards ? "cards" : "stones"];
  const columns = narrow.matches ? Math.min(panel.columns, most) : panel.columns;
  const spaces = panel.spaces.map((at, index) => {
    const [row, along] = [Math.floor(index / columns), index % columns];
    const side = row % 2 ? "left" : "right";
    const way = index === panel.spaces.length - 1 ? null : along < columns - 1 ? `to-${side}` : `round-${side}`;
    return { ...at, x: row % 2 ? columns - along : along + 1, y: row + 1, way };
  });
  return { ...panel, columns, spaces };
}

// A link bends round a space that lies midway between its ends.
function link({ from, to, is_one_way }, { columns, rows, spaces }) {
  const [across, down] = [to[0] - from[0], to[1] - from[1]];
  const middle = [from[0] + across / 2, from[1] + down / 2];
  if (spaces.some(({ x, y }) => x === middle[0] && y === middle[1])) middle[across ? 1 : 0] += 0.5;
  const point = ([x, y], n) => ({ [`x${n}`]: percent(x - 0.5, columns), [`y${n}`]: percent(y - 0.5, rows) });
  return [
    svg("line", { ...point(middle, 1), ...point(to, 2) }),
    svg("line", { ...point(from, 1), ...point(middle, 2), "marker-end": is_one_way && "url(#arrow)" }),
  ];
}

function spaces(given, scene) {
  const panel = given.winds ? wound(given) : given;
  const links = panel.links.map((joined) => link(joined, panel));
  const is = { winding: panel.winds, linked: links.length > 0, stones: panel.type === "track" && !panel.holds_cards };
  return h(
    `div.spaces.${panel.type}`,
    { is, style: { "--columns": panel.columns } },
    is.linked && svg("svg", { class: "links", "aria-hidden": "true" }, links),
    panel.spaces.map((at) => space(at, panel, scene)),
  );
}

// Cells: of a grid or of hexes

function cells(panel, scene) {
  const { columns, rows } = panel;
  // In widths of a cell. Each row of hexes lies half a cell to the right of the one below.
  const [pitch, tall, shift] = panel.type === "hex" ? [0.866, 1.155, 0.5] : [1, 1, 0];
  const [width, height] = [columns + (rows - 1) * shift, (rows - 1) * pitch + tall];
  const cell = (at) => {
    const style = {
      left: percent(at.x - 1 + (rows - at.y) * shift, width),
      top: percent((at.y - 1) * pitch, height),
      width: percent(1, width),
      height: percent(tall, height),
    };
    const is = {
      dark: (at.x + rows - at.y) % 2,
      ends: panel.edges && [1, rows].includes(at.y),
      sides: panel.edges && [1, columns].includes(at.x),
    };
    const pieces = [...at.tokens, ...at.standing];
    const name = (at.x === 1 || at.y === rows) && h("small", {}, at.name);
    return scene.thing(h("div.cell", { is, style }, name, tokens(pieces)), at.key, { ...at, tokens: pieces });
  };
  const style = { "--ratio": width / height, "--across": width };
  return h(`div.cells.${panel.type}`, { style }, panel.spaces.map(cell));
}

// Scales and zones

function scale(panel, scene) {
  const step = (at) => h("div.step", {}, h("span.caption", {}, pictured(at.caption, scene.icons)), tokens(at.tokens));
  const row = ({ title, steps, face }) => {
    const heading = title && h("div.heading", {}, title);
    const element = h("div.steps", { style: tinted(face?.colour) }, heading, steps.map(step));
    return face ? scene.thing(element, face.key, face) : element;
  };
  return h("div.scale", {}, panel.rows.map(row));
}

function zone(panel, scene) {
  return [panel.picture && picture(panel.picture), panel.piles.map((held) => pile(held, scene))];
}

const DRAW = { track: spaces, graph: spaces, kind: spaces, grid: cells, hex: cells, scale, zone };

// The largest board that has a colour is the ground, on which all the other panels lie.
function groundOf(panels) {
  const boards = panels.filter((panel) => panel.colour && DRAW[panel.type] === spaces);
  const rank = (panel) => (panel.holds_cards ? 1000 : 0) + panel.spaces.length;
  return boards.sort((a, b) => rank(b) - rank(a))[0];
}

const colours = (colour) => ({ "--ground": colour, "--on-ground": inkOn(colour) });

export function board(view, scene) {
  const ground = groundOf(view.panels);
  const panel = (shown) => {
    const isGrid = DRAW[shown.type] === cells;
    const is = {
      framed: shown.colour && shown !== ground && !isGrid,
      sized: shown.width,
      small: shown.width && shown.width <= 2,
    };
    const style = { "--width": shown.width, ...colours(shown.colour), ...(shown.picture && tinted(shown.colour)) };
    const title = h("h2", { is: { unseen: isGrid || shown === ground } }, shown.title);
    const element = h(`section.panel.of-${shown.type}`, { is, style }, title, DRAW[shown.type](shown, scene));
    return shown.type === "zone" ? scene.thing(element, shown.key, { name: shown.title, isQuiet: true }) : element;
  };
  return h("div.panels", { is: { grounded: ground }, style: colours(ground?.colour) }, view.panels.map(panel));
}

// With few spaces to draw, there is room for cards at their full size.
export function isRoomy(view) {
  return view.panels.flatMap((panel) => panel.spaces ?? []).length <= MOST_SPACES_IF_ROOMY;
}

export function players(view, scene) {
  const mat = (player, seat) => {
    const [result, bot] = [view.results[seat], view.bots[seat]];
    const name = h(
      "h2",
      {},
      token(player.token),
      h("span.who", {}, player.name),
      bot && h("small", {}, t("Bot: {}", bot)),
      result && h("b.rank", {}, `${result.rank === 1 ? "♛" : ""} ${result.score}`),
    );
    return h(
      "section.player",
      { is: { active: seat === view.to_move }, style: tinted(player.token.colour) },
      scene.thing(name, player.key, { name: player.name, isQuiet: true }),
      player.tokens.length > 0 && tokens(player.tokens),
      player.piles.length > 0 &&
        h(
          "div.piles",
          {},
          player.piles.map((held) => pile(held, scene)),
        ),
    );
  };
  return h("div.players", {}, view.players.map(mat));
}
