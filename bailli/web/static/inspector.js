// The thing that is pointed at, shown in full, with the reason why the rules refuse it.

/** @import { Thing } from "./cards.js" */
/** @import { Table } from "./table.js" */
import { fullFace } from "./cards.js";
import { h } from "./elements.js";
import { _ } from "./i18n.js";
import { tokenName } from "./tokens.js";

/** @typedef {{ thing: Thing, key?: string, isByTouch: boolean, reason?: string | null }} Inspection */

/** @param {Inspection} inspection @param {Table} table */
export function inspector({ thing, key, isByTouch, reason }, table) {
  const onePerName = new Map(thing.tokens?.map((shown) => [tokenName(shown), { ...shown, large: false, named: true }]));
  if (!reason && !thing.words?.length && onePerName.size === 0) return null;
  const choose =
    key &&
    table.selection.lit.has(key) &&
    h("button.primary", { id: "choose", key, onClick: () => table.click(key, thing) }, _("Choose"));
  return [
    reason && h("p.reason", { role: "status" }, reason),
    fullFace({ ...thing, tokens: [...onePerName.values()], slots: 0 }),
    isByTouch && h("div.moves", {}, choose, h("button", { onClick: () => table.closeInspector() }, _("Close"))),
  ];
}
