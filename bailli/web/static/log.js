// The log of the game, and the timeline under it.

/** @import { View } from "./payloads.js" */
/** @import { Table } from "./table.js" */
import { button, h } from "./elements.js";
import { _ } from "./i18n.js";

/** French puts a space inside quotation marks and before a colon. No line may break there. @param {string} text */
const withNoBreakSpaces = (text) => text.replace(/(«) | ([»:])/g, "$1\u00a0$2");

/** @param {string} id @param {string} sign @param {string} label @param {() => void} onClick */
const arrow = (id, sign, label, onClick) => h("button", { id, "aria-label": label, title: label, onClick }, sign);

/** @param {View | null} view @param {Table} table */
export function logPanel(view, table) {
  const lines = view?.log.map(([kind, text, seat], index, log) => {
    // A deal is a long run of one line.
    const isSame = (/** @type {number} */ at) => kind !== "move" && log[at]?.[1] === text;
    if (isSame(index - 1)) return null;
    let times = 1;
    while (isSame(index + times)) times += 1;
    const style = { "--tint": seat === null ? null : view.players[seat]?.token.colour };
    return h(`p.told-${kind}`, { style }, withNoBreakSpaces(text), times > 1 && ` (×${times})`);
  });
  const earlier = view?.earlier_lines ?? 0;
  const more =
    earlier > 0 && button("whole-log", _("Show the whole log"), () => table.showWholeLog(), { class: "quiet" });
  return h(
    "section.sheet.history",
    {},
    h("h2", {}, _("Log"), h("small", {}, view && _("Move {} of {}", view.step, view.steps))),
    h("div.log", { ref: table.log, tabIndex: 0, role: "region", "aria-label": _("Log") }, more, lines),
    h(
      "div.timeline",
      {},
      arrow("earlier", "‹", _("Earlier"), () => table.stepBy(-1)),
      h("input", {
        id: "timeline",
        type: "range",
        min: 0,
        max: view?.steps,
        value: table.connection.step ?? view?.steps,
        "aria-label": _("Timeline"),
        onInput: (event) => table.goTo(event.currentTarget.valueAsNumber),
      }),
      arrow("later", "›", _("Later"), () => table.stepBy(1)),
      arrow("now", "»", _("Now"), () => table.goTo(Infinity)),
    ),
  );
}
