// Playing by keyboard.

/** @import { Table } from "./table.js" */

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowRight: [1, 0], ArrowLeft: [-1, 0], ArrowDown: [0, 1], ArrowUp: [0, -1] };

/** @param {string} selector */
const findAll = (selector) => [...document.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);

/** @param {HTMLElement} element */
function position(element) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return { element, x: (left + right) / 2, y: (top + bottom) / 2, row: Math.round(top / 10) };
}

/** Panel by panel, then row by row. @param {HTMLElement[]} elements */
function inReadingOrder(elements) {
  const panels = findAll(".player, .panel");
  const placed = elements.map((element) => ({
    ...position(element),
    panel: panels.findIndex((panel) => panel.contains(element)),
  }));
  return placed.sort((a, b) => a.panel - b.panel || a.row - b.row || a.x - b.x).map(({ element }) => element);
}

/** All that the player can choose now: what is lit, then the prompt's buttons. */
export const choices = () => [...inReadingOrder(findAll(".lit")), ...findAll(".prompt .move, .prompt .next")];

/**
 * Left and right go through the elements in turn. Up and down go to the nearest one in that direction.
 * @param {HTMLElement[]} elements @param {HTMLElement} from @param {[number, number]} direction
 */
function neighbour(elements, from, [across, down]) {
  const index = elements.indexOf(from);
  if (index < 0) return elements.at(Math.min(across + down, 0));
  const here = position(from);
  /** @param {{ x: number, y: number }} there */
  const distance = ({ x, y }) => 2 * Math.abs(x - here.x) + Math.abs(y - here.y);
  const ahead = elements.map(position).filter(({ y }) => (y - here.y) * down > 10);
  const [nearest] = ahead.sort((a, b) => distance(a) - distance(b));
  return nearest?.element ?? elements.at((index + across + down) % elements.length);
}

/** @param {KeyboardEvent} event @param {Table} table */
export function onKey(event, table) {
  const { target, key } = event;
  // Many keyboards need AltGr or Alt to type a square bracket.
  const isAltGr = event.getModifierState("AltGraph") || key === "[" || key === "]";
  if (event.metaKey || ((event.ctrlKey || event.altKey) && !isAltGr)) return;
  if (!(target instanceof HTMLElement) || target.closest("input, dialog, .log")) return;
  if (Object.hasOwn(ARROWS, key)) {
    neighbour(event.shiftKey ? inReadingOrder(findAll(".thing")) : choices(), target, ARROWS[key])?.focus();
  } else if (key === "[" || key === "]") table.stepBy(key === "]" ? 1 : -1);
  else if (key === "Escape") table.pick([]);
  else if (event.repeat && ["Enter", " ", "u"].includes(key)) {
    // A key that is held down must not play move after move.
  } else if ((key === "Enter" || key === " ") && target.matches(".thing")) target.click();
  else if (key === "u") table.undo();
  else return;
  event.preventDefault();
}
