// The panels and the players' mats, as the server describes them.

/** @import { Scene } from "./cards.js" */
/** @import { BoardPanel, Link, Panel, ScalePanel, Space, View } from "./payloads.js" */
import { briefFace, piecesOn, pile, withIcons } from "./cards.js";
import { classNames, h } from "./elements.js";
import { botTitle } from "./forms.js";
import { _ } from "./i18n.js";
import { picture, textColourOn, tintStyle, token, tokens } from "./tokens.js";

export const narrowScreen = matchMedia("(max-width: 860px)");
const NARROW_COLUMNS = { cards: 3, stones: 5 };
const MOST_SPACES_IF_ROOMY = 16;

/** @param {number} part @param {number} whole */
const percent = (part, whole) => `${(100 * part) / whole}%`;

/** @param {Panel} panel */
const isGrid = (panel) => panel.type === "grid" || panel.type === "hex";

// Spaces: of a track, a graph or a kind

/** @param {Space} at @param {BoardPanel} panel @param {Scene} scene */
function spaceContent(at, panel, scene) {
  const { card, tokens, slots } = at;
  if (card) return briefFace({ ...card, colour: at.colour ?? card.colour, tokens, slots }, scene);
  if (at.brief.length > 0 || at.picture || !(panel.holds_cards || panel.type === "track")) return briefFace(at, scene);
  const name = panel.type !== "track" && h("small", {}, at.name);
  return h("div.plot", { style: tintStyle(at.colour) }, name, piecesOn(at));
}

/** @param {Space & { way?: string | null }} at @param {BoardPanel} panel @param {Scene} scene */
function space(at, panel, scene) {
  const thing = { ...at, ...(at.card && { ...at.card, where: at.name }), tokens: [...at.tokens, ...at.standing] };
  const element = h(
    "div.space",
    { class: classNames({ "on-ground": !at.card && at.picture && panel.type !== "kind" }) },
    spaceContent(at, panel, scene),
    panel.type === "track" && h("span.number", {}, at.name),
    h("div.standing", {}, tokens(at.standing)),
  );
  const way = at.way && h(`div.way.${at.way}`);
  return h("div.place", { style: { "--x": at.x, "--y": at.y } }, way, scene.interactive(element, at.key, thing));
}

/** Fold a track into rows, and say which way the road leaves each space. @param {BoardPanel} panel */
function foldTrack(panel) {
  const most = NARROW_COLUMNS[panel.holds_cards ? "cards" : "stones"];
  const columns = narrowScreen.matches ? Math.min(panel.columns, most) : panel.columns;
  const spaces = panel.spaces.map((at, index) => {
    const [row, along] = [Math.floor(index / columns), index % columns];
    const side = row % 2 ? "left" : "right";
    const way = index === panel.spaces.length - 1 ? null : along < columns - 1 ? `to-${side}` : `round-${side}`;
    return { ...at, x: row % 2 ? columns - along : along + 1, y: row + 1, way };
  });
  return { ...panel, columns, spaces };
}

/**
 * Two lines, so that a link can bend round a space midway between its ends.
 * @param {Link} link @param {BoardPanel} panel
 */
function linkLines({ from, to, is_one_way }, { columns, rows, spaces }) {
  const [across, down] = [to[0] - from[0], to[1] - from[1]];
  const middle = [from[0] + across / 2, from[1] + down / 2];
  if (spaces.some(({ x, y }) => x === middle[0] && y === middle[1])) middle[across ? 1 : 0] += 0.5;
  /** @param {number[]} place @param {1 | 2} end */
  const point = ([x, y], end) => ({ [`x${end}`]: percent(x - 0.5, columns), [`y${end}`]: percent(y - 0.5, rows) });
  return [
    h("line", { ...point(middle, 1), ...point(to, 2) }),
    h("line", { ...point(from, 1), ...point(middle, 2), "marker-end": is_one_way ? "url(#arrow)" : undefined }),
  ];
}

/** @param {BoardPanel} given @param {Scene} scene */
function spaces(given, scene) {
  const panel = given.winds ? foldTrack(given) : given;
  const links = panel.links.flatMap((link) => linkLines(link, panel));
  const [linked, stones] = [links.length > 0, panel.type === "track" && !panel.holds_cards];
  return h(
    `div.spaces.${panel.type}`,
    { class: classNames({ winding: panel.winds, linked, stones }), style: { "--columns": panel.columns } },
    linked && h("svg.links", { "aria-hidden": true }, links),
    panel.spaces.map((at) => space(at, panel, scene)),
  );
}

/** Of a grid of squares or of hexes. @param {BoardPanel} panel @param {Scene} scene */
function cells(panel, scene) {
  const { columns, rows } = panel;
  // In widths of a cell. Each row of hexes lies half a cell to the right of the one below.
  const [rowPitch, cellHeight, rowShift] = panel.type === "hex" ? [0.866, 1.155, 0.5] : [1, 1, 0];
  const [width, height] = [columns + (rows - 1) * rowShift, (rows - 1) * rowPitch + cellHeight];
  const drawn = panel.spaces.map((at) => {
    const style = {
      left: percent(at.x - 1 + (rows - at.y) * rowShift, width),
      top: percent((at.y - 1) * rowPitch, height),
      width: percent(1, width),
      height: percent(cellHeight, height),
    };
    const classes = classNames({
      dark: (at.x + rows - at.y) % 2,
      ends: panel.edges && [1, rows].includes(at.y),
      sides: panel.edges && [1, columns].includes(at.x),
    });
    const pieces = [...at.tokens, ...at.standing];
    const name = (at.x === 1 || at.y === rows) && h("small", {}, at.name);
    const element = h("div.cell", { class: classes, style }, name, tokens(pieces));
    return scene.interactive(element, at.key, { ...at, tokens: pieces });
  });
  return h(`div.cells.${panel.type}`, { style: { "--ratio": width / height, "--across": width } }, drawn);
}

/** @param {ScalePanel} panel @param {Scene} scene */
function scale(panel, scene) {
  const rows = panel.rows.map(({ title, steps, face }) => {
    const element = h(
      "div.steps",
      { style: tintStyle(face?.colour) },
      title && h("div.heading", {}, title),
      steps.map((at) =>
        h("div.step", {}, h("span.caption", {}, withIcons(at.caption, scene.icons)), tokens(at.tokens)),
      ),
    );
    return face ? scene.interactive(element, face.key, face) : element;
  });
  return h("div.scale", {}, rows);
}

// Panels

/** @param {Panel} panel @param {Scene} scene */
function panelContent(panel, scene) {
  if (panel.type === "scale") return scale(panel, scene);
  if (panel.type !== "zone") return isGrid(panel) ? cells(panel, scene) : spaces(panel, scene);
  return [panel.picture && picture(panel.picture), panel.piles.map((held) => pile(held, scene))];
}

/** The largest board that has a colour is the ground, on which all the other panels lie. @param {Panel[]} panels */
function findGround(panels) {
  const boards = panels.filter((panel) => "spaces" in panel).filter((panel) => panel.colour && !isGrid(panel));
  return boards.sort((a, b) => +b.holds_cards - +a.holds_cards || b.spaces.length - a.spaces.length).at(0);
}

/** @param {string | null} [colour] */
const groundStyle = (colour) => ({ "--ground": colour, "--on-ground": textColourOn(colour) });

/** @param {View} view @param {Scene} scene */
function panels(view, scene) {
  const ground = findGround(view.panels);
  const drawn = view.panels.map((panel) => {
    const { colour, width } = panel;
    const isBare = isGrid(panel) || panel === ground;
    const element = h(
      `section.panel.of-${panel.type}`,
      {
        class: classNames({ framed: colour && !isBare, sized: width, small: width && width <= 2 }),
        style: { "--width": width, ...groundStyle(colour), ...(panel.picture && tintStyle(colour)) },
      },
      h("h2", { class: classNames({ unseen: isBare }) }, panel.title),
      panelContent(panel, scene),
    );
    return panel.type === "zone"
      ? scene.interactive(element, panel.key, { name: panel.title, isGroup: true })
      : element;
  });
  return h("div.panels", { class: classNames({ grounded: ground }), style: groundStyle(ground?.colour) }, drawn);
}

/** @param {View} view @param {Scene} scene */
function playerMats(view, scene) {
  const mats = view.players.map((player, seat) => {
    const [result, bot] = [view.results.at(seat), view.bots[seat]];
    const heading = h(
      "h2",
      {},
      token(player.token),
      h("span.who", {}, player.name),
      bot && h("small", {}, botTitle(bot)),
      seat >= view.bots.length && h("small", {}, _("automa")),
      result && h("b.rank", {}, `${view.outcome?.winners.includes(seat) ? "♛" : ""} ${result.score}`),
    );
    const name = scene.interactive(heading, player.key, { name: player.name, isGroup: true });
    const piles = player.piles.map((held) => pile(held, scene));
    return h(
      "section.player",
      { class: classNames({ active: seat === view.to_move }), style: tintStyle(player.token.colour) },
      name,
      player.tokens.length > 0 && tokens(player.tokens),
      piles.length > 0 && h("div.piles", {}, piles),
    );
  });
  return h("div.players", {}, mats);
}

/** @param {View} view @param {Scene} scene */
export function board(view, scene) {
  // With few spaces to draw, there is room for cards at their full size.
  const roomy = view.panels.flatMap((panel) => ("spaces" in panel ? panel.spaces : [])).length <= MOST_SPACES_IF_ROOMY;
  return h("main", { class: classNames({ roomy }) }, playerMats(view, scene), panels(view, scene));
}
