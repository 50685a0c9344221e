// The thing that is pointed at, shown in full, with what choosing it would do, or the reason why the rules refuse it.

/** @import { Thing } from "./cards.js" */
/** @import { Move } from "./payloads.js" */
/** @import { Table } from "./table.js" */
import { fullFace } from "./cards.js";
import { h } from "./elements.js";
import { _ } from "./i18n.js";
import { tokenName, withCode } from "./tokens.js";

const MOST_FORECASTS = 3;

/**
 * Of a thing on the table, which has a `key`, or of the `move` of a button.
 * @typedef {{ thing?: Thing, key?: string, move?: Move, isByTouch: boolean, reason?: string | null }} Inspection
 */

/** Of many moves, only their actions are named. @param {Move[]} moves */
function forecasts(moves) {
  const actions = [...new Set(moves.map((move) => move.action))];
  if (moves.length > MOST_FORECASTS) return [h("div.forecast", {}, h("b", {}, `${actions.join(" / ")}…`))];
  return moves.map(({ action, arguments: values, description, preview }) => {
    const title = h("b", {}, [action, ...values.map((value) => value.text)].join(" · "));
    const lines = [...(preview?.lines ?? []), preview?.sequel].filter(Boolean).map((line) => h("li", {}, line));
    const said = moves.length === 1 && description && h("p", {}, withCode(description));
    return h("div.forecast", {}, title, said, h("ul", {}, lines));
  });
}

/** @param {Thing} thing */
function inFull(thing) {
  const onePerName = new Map(thing.tokens?.map((shown) => [tokenName(shown), { ...shown, large: false, named: true }]));
  const about = [...onePerName.values()].flatMap((shown) => ("words" in shown && shown.words) || []);
  const words = [...(thing.words ?? []), ...about];
  return (
    (words.length > 0 || onePerName.size > 0) &&
    fullFace({ ...thing, words, tokens: [...onePerName.values()], slots: 0 })
  );
}

/** @param {Inspection} inspection @param {Table} table */
export function inspector({ thing, key, move, isByTouch, reason }, table) {
  const parts = [
    reason && h("p.reason", { role: "status" }, reason),
    ...forecasts(move ? [move] : table.selection.movesThrough(key)),
    thing && inFull(thing),
  ].filter(Boolean);
  const choose =
    key &&
    thing &&
    table.selection.lit.has(key) &&
    h("button.primary", { id: "choose", key, onClick: () => table.click(key, thing) }, _("Choose"));
  const close = h("button", { onClick: () => table.closeInspector() }, _("Close"));
  if (parts.length === 0 && !(isByTouch && choose)) return null;
  return [parts, isByTouch && h("div.moves", {}, choose, close)];
}
