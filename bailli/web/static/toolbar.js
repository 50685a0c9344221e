// The bar at the top of a table, and the dialogs that it opens.

/** @import { View } from "./payloads.js" */
/** @import { Table } from "./table.js" */
import { backEnd, request } from "./api.js";
import { button, h } from "./elements.js";
import { botSelect, chosenBots, field, languageMenu, linkToCopy, openDialog } from "./forms.js";
import { _, language, translate } from "./i18n.js";
import { tableUrl } from "./invitations.js";
import { token } from "./tokens.js";

/** @param {Table} table */
async function showLinks(table) {
  const invitation = await table.connection.request("GET tables/{name}/links", {});
  const rows = invitation.links.map((link, index) => {
    const isHosts = index === 0 && !backEnd.isInThePage;
    const seats = link.seats.join(", ") || (isHosts ? "" : _("Spectators"));
    const name = isHosts ? [seats, _("(you, the host)")].join(" ").trim() : seats;
    return h("div.field", {}, h("span", {}, name), linkToCopy(name, tableUrl(invitation.table, link.token)));
  });
  if (!backEnd.isInThePage) {
    return void openDialog(_("Links"), h("p", {}, _("Whoever has a link has its seat.")), rows.slice(1), rows[0]);
  }
  const note = _("Each link holds the game as it stands now. After each turn, send a new one.");
  openDialog(_("Links"), h("p", {}, note), rows);
}

/** The tab opens at once, since a browser allows that only straight after a click. @param {Table} table */
function showAid(table) {
  const tab = open();
  table.whileBusy(async () => {
    const { html } = await table.connection.request("GET tables/{name}/aid", { query: { language } });
    tab?.location.replace(URL.createObjectURL(new Blob([html], { type: "text/html" })));
  });
}

/** @param {View} view @param {Table} table */
async function showSeats(view, table) {
  const bots = [...(await request("GET games", { query: {} })).bots, ...view.own_bots];
  const rows = view.bots.map((bot, seat) => field(view.players[seat].name, botSelect(seat, bots, bot ?? "")));
  const apply = () => {
    dialog.close();
    table.reseat(chosenBots(dialog));
  };
  const warning = view.has_secrets && h("p.reason", {}, _("This game has secrets, so a bot keeps a seat for good."));
  const confirm = h("button.primary", { id: "reseat", onClick: apply }, _("Apply"));
  const dialog = openDialog(_("Seats"), warning, rows, confirm);
}

/** Whose link this is, unless it plays every person's seat. @param {View} view */
function holder({ seats, players, bots }) {
  if (seats.length === 0) return _("You are watching");
  return seats.length === 1 && bots.length > 1 && _("You are {}", players[seats[0]].name);
}

/** @param {View} view @param {Table} table */
export function toolbar(view, table) {
  const noUndo = table.whyNoUndo();
  const whyNoUndo = noUndo ? { "aria-disabled": true, title: translate(noUndo) } : {};
  const aid = { id: "aid", href: `aid/${table.connection.name}?language=${language}`, target: "_blank" };
  const { isInThePage } = backEnd;
  const changed = view.settings.filter((setting) => setting.is_changed);
  return [
    h("h1", {}, view.title),
    h(
      "div.status",
      {},
      view.phase && h("span.phase", {}, view.phase),
      view.status.map(token),
      changed.map((setting) => h("span.setting", {}, token(setting))),
      h("span", { id: "holder" }, holder(view)),
    ),
    h(
      "nav",
      {},
      view.has_aid && (isInThePage ? button("aid", _("Rules"), () => showAid(table)) : h("a.button", aid, _("Rules"))),
      view.has_story && button("story", _("Scores"), () => table.showStory()),
      button("undo", _("Undo"), () => table.undo(), whyNoUndo),
      button("save", _("Save"), () => table.save("POST tables/{name}/save")),
      view.is_host &&
        !isInThePage &&
        button("scenario", _("Keep as a test"), () => table.save("POST tables/{name}/scenario")),
      view.may_reseat && button("seats", _("Seats"), () => table.whileBusy(() => showSeats(view, table))),
      table.showsHandsUnasked && button("hide-hands", _("Ask again"), () => table.takeScreen({ always: false })),
      view.is_host && button("links", _("Links"), () => table.whileBusy(() => showLinks(table))),
      h("a.button", { href: "#" }, _("New game")),
      languageMenu(),
    ),
  ];
}
