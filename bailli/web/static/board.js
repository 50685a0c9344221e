// The panels and the players' mats, as the server describes them.

/** @import { Scene } from "./cards.js" */
/** @import { BoardPanel, Link, Panel, ScalePanel, Space, View } from "./payloads.js" */
import { briefFace, piecesOn, pile, withIcons } from "./cards.js";
import { classNames, h } from "./elements.js";
import { botTitle } from "./forms.js";
import { cells, map, percent } from "./grids.js";
import { _ } from "./i18n.js";
import { die, picture, textColourOn, tintStyle, token, tokens } from "./tokens.js";

export const narrowScreen = matchMedia("(max-width: 860px)");
const NARROW_COLUMNS = { cards: 4, stones: 5 };
const MOST_SPACES_IF_ROOMY = 16;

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

/** @param {Space & { ways?: string[] }} at @param {BoardPanel} panel @param {Scene} scene */
function space(at, panel, scene) {
  // A space that is a place in its own right is explained by what the rules say of its board.
  const words = [...at.words, ...(panel.type === "graph" && !panel.holds_cards ? panel.words : [])];
  const card = at.card && { ...at.card, where: at.name };
  const thing = { ...at, words, ...card, tokens: [...at.tokens, ...at.standing] };
  const element = h(
    "div.space",
    { class: classNames({ "on-ground": !at.card && at.picture && panel.type !== "kind" }) },
    spaceContent(at, panel, scene),
    panel.type === "track" && h("span.number", {}, at.name),
    h("div.standing", {}, tokens(at.standing)),
  );
  const way = at.ways?.map((turn) => h(`div.way.${turn}`));
  return h("div.place", { style: { "--x": at.x, "--y": at.y } }, way, scene.interactive(element, at.key, thing));
}

/** Fold a track into rows, and say how the road runs past each space. @param {BoardPanel} panel */
function foldTrack(panel) {
  const most = NARROW_COLUMNS[panel.holds_cards ? "cards" : "stones"];
  const columns = narrowScreen.matches ? Math.min(panel.columns, most) : panel.columns;
  const spaces = panel.spaces.map((at, index) => {
    const [row, along] = [Math.floor(index / columns), index % columns];
    const side = row % 2 ? "left" : "right";
    const onward = index < panel.spaces.length - 1 && along < columns - 1 ? [`to-${side}`] : [];
    const bend = row > 0 && along === 0 ? [`round-${row % 2 ? "right" : "left"}`] : [];
    return { ...at, x: row % 2 ? columns - along : along + 1, y: row + 1, ways: [...bend, ...onward] };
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
  if (panel.type !== "zone" && panel.spaces.length === 0) return null;
  if (panel.type !== "zone") return (panel.routes ? map : isGrid(panel) ? cells : spaces)(panel, scene);
  return [panel.picture && picture(panel.picture), panel.piles.map((held) => pile(held, scene, { isShared: true }))];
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
    const isOneOfSeveral = view.panels.filter(isGrid).length > 1;
    const isBare = (isGrid(panel) && !isOneOfSeveral) || panel === ground;
    const thing = { name: panel.title, words: panel.words, isGroup: /** @type {const} */ (true) };
    const heading = h("h2", { class: classNames({ unseen: isBare }) }, panel.title);
    const element = h(
      `section.panel.of-${panel.type}`,
      {
        class: classNames({
          framed: colour && !isBare && !isGrid(panel),
          several: isGrid(panel) && isOneOfSeveral,
          sized: width,
          small: width && width <= 2,
        }),
        style: { "--width": width, ...groundStyle(colour), ...(panel.picture && tintStyle(colour)) },
      },
      panel.type === "zone" || isBare || !panel.words.length ? heading : scene.interactive(heading, panel.key, thing),
      panelContent(panel, scene),
    );
    return panel.type === "zone" ? scene.interactive(element, panel.key, thing) : element;
  });
  // With no hints, small piles stand beside a grid or a map, which keeps its room.
  const main = view.panels.findIndex((panel) => isGrid(panel) || "routes" in panel);
  const isAside = (/** @type {Panel} */ panel) =>
    panel.type === "zone" && !panel.width && panel.piles.length === 1 && (panel.piles[0].is_hidden || panel.holds_one);
  const aside = main < 0 || view.panels[main].width ? [] : drawn.filter((_, index) => isAside(view.panels[index]));
  const laid = drawn.map((panel, index) => {
    if (index === main && aside.length > 0) return h("div.beside", {}, panel, h("div.aside", {}, aside));
    return aside.includes(panel) ? null : panel;
  });
  const rolls = view.rolls.length > 0 && h("section.panel.rolls", {}, view.rolls.map(die));
  const attributes = { class: classNames({ grounded: ground }), style: groundStyle(ground?.colour) };
  return h("div.panels", attributes, laid, rolls);
}

/** @param {View} view @param {Scene} scene */
function playerMats(view, scene) {
  const mats = view.players.map((player, seat) => {
    const [{ outcome }, bot] = [view, view.bots[seat]];
    const heading = h(
      "h2",
      {},
      token(player.token),
      h("span.who", {}, player.name),
      bot && h("small", {}, botTitle(bot)),
      seat >= view.bots.length && h("small", {}, _("automa")),
      outcome && h("b.rank", {}, `${outcome.winners.includes(seat) ? "♛" : ""} ${outcome.scores?.[seat] ?? ""}`),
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
  const settings = h("div.settings", {}, view.settings.map(token));
  return h("main", { class: classNames({ roomy }) }, playerMats(view, scene), panels(view, scene), settings);
}
