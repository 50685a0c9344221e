// Playing by keyboard.

const ARROWS = { ArrowRight: [1, 0], ArrowLeft: [-1, 0], ArrowDown: [0, 1], ArrowUp: [0, -1] };

const all = (selector) => [...document.querySelectorAll(selector)];

function middle(element) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return { element, x: (left + right) / 2, y: (top + bottom) / 2, top: Math.round(top / 10) };
}

// Panel by panel, then row by row.
function inReadingOrder(elements) {
  const panels = all(".player, .panel");
  const placed = elements.map((element) => ({
    ...middle(element),
    panel: panels.indexOf(element.closest(".player, .panel")),
  }));
  return placed.sort((a, b) => a.panel - b.panel || a.top - b.top || a.x - b.x).map(({ element }) => element);
}

export const choices = () => [...inReadingOrder(all(".lit")), ...all(".prompt .move, .prompt .next")];

// Left and right go through every stop in turn. Up and down go to the nearest one that way.
function neighbour(stops, from, [across, down]) {
  const at = stops.indexOf(from);
  if (at < 0) return stops.at(Math.min(across + down, 0));
  const here = middle(from);
  const distance = ({ x, y }) => 2 * Math.abs(x - here.x) + Math.abs(y - here.y);
  const beyond = stops.map(middle).filter(({ y }) => (y - here.y) * down > 10);
  return beyond.sort((a, b) => distance(a) - distance(b))[0]?.element ?? stops.at((at + across + down) % stops.length);
}

export function onKey(event, table) {
  const { target, key } = event;
  const isAltGr = event.getModifierState("AltGraph") || key === "[" || key === "]";
  if (event.metaKey || ((event.ctrlKey || event.altKey) && !isAltGr) || target.closest("input, dialog, .log")) return;
  if (Object.hasOwn(ARROWS, key)) {
    neighbour(event.shiftKey ? inReadingOrder(all(".thing")) : choices(), target, ARROWS[key])?.focus();
  } else if (key === "[" || key === "]") table.stepBy(key === "]" ? 1 : -1);
  else if (key === "Escape") table.pick([]);
  else if (event.repeat && ["Enter", " ", "u"].includes(key))
    return event.preventDefault(); // held down: do not play on
  else if ((key === "Enter" || key === " ") && target.matches(".thing")) target.click();
  else if (key === "u") table.change("/undo");
  else return;
  event.preventDefault();
}
