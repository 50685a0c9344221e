// The bar at the top of a table, and the dialogs that it opens.

/** @import { Invitation, View } from "./payloads.js" */
/** @import { Table } from "./table.js" */
import { request } from "./api.js";
import { button, h } from "./elements.js";
import { botSelect, chosenBots, field, languageMenu, openDialog } from "./forms.js";
import { _, translate } from "./i18n.js";
import { findInvitation, tableUrl } from "./invitations.js";
import { token } from "./tokens.js";

/** @param {Invitation} invitation */
function showLinks({ table, links }) {
  const rows = links.slice(1).map((link) => {
    const value = tableUrl(table, link.token);
    const address = h("input", { readOnly: true, value, onFocus: (event) => event.currentTarget.select() });
    return field(link.seats.join(", ") || _("Spectators"), address);
  });
  openDialog(_("Links"), h("p", {}, _("Whoever has a link has its seat.")), rows);
}

/** @param {View} view @param {Table} table */
async function showSeats(view, table) {
  const bots = [...(await request("GET games", {})).bots, ...view.own_bots];
  const rows = view.bots.map((bot, seat) => field(view.players[seat].name, botSelect(seat, bots, bot ?? "")));
  const apply = () => {
    dialog.close();
    table.reseat(chosenBots(dialog));
  };
  const dialog = openDialog(_("Seats"), rows, h("button.primary", { id: "reseat", onClick: apply }, _("Apply")));
}

/** @param {View} view @param {Table} table */
export function toolbar(view, table) {
  const invitation = findInvitation(table.connection);
  const whyNoUndo = view.no_undo ? { "aria-disabled": true, title: translate(view.no_undo) } : {};
  return [
    h("h1", {}, view.title),
    h("div.status", {}, view.phase && h("span.phase", {}, view.phase), view.status.map(token)),
    h(
      "nav",
      {},
      button("undo", _("Undo"), () => table.undo(), whyNoUndo),
      button("save", _("Save"), () => table.save("POST tables/{name}/save")),
      view.is_host && button("scenario", _("Keep as a test"), () => table.save("POST tables/{name}/scenario")),
      view.may_reseat && button("seats", _("Seats"), () => table.whileBusy(() => showSeats(view, table))),
      invitation && button("links", _("Links"), () => showLinks(invitation)),
      h("a.button", { href: "./" }, _("New game")),
      languageMenu(),
    ),
  ];
}
