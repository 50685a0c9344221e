// The bar at the top of a table, and the dialogs that it opens.

/** @import { View } from "./payloads.js" */
/** @import { Table } from "./table.js" */
import { request } from "./api.js";
import { button, h } from "./elements.js";
import { botSelect, chosenBots, field, languageMenu, openDialog } from "./forms.js";
import { _, language, translate } from "./i18n.js";
import { tableUrl } from "./invitations.js";
import { token } from "./tokens.js";

/** A page from another machine has no `navigator.clipboard`. @param {{ currentTarget: HTMLElement }} event */
function copyLink({ currentTarget }) {
  currentTarget.parentElement?.querySelector("input")?.select();
  if (document.execCommand("copy")) currentTarget.textContent = _("Copied");
}

/** @param {Table} table */
async function showLinks(table) {
  const invitation = await table.connection.request("GET tables/{name}/links", {});
  const rows = invitation.links.map((link, index) => {
    const value = tableUrl(invitation.table, link.token);
    const seats = link.seats.join(", ") || (index > 0 ? _("Spectators") : "");
    const name = index > 0 ? seats : [seats, _("(you, the host)")].join(" ").trim();
    const address = h("input", { readOnly: true, value, "aria-label": name });
    return h(
      "div.field",
      {},
      h("span", {}, name),
      h("span.link", {}, address, h("button", { onClick: copyLink }, _("Copy"))),
    );
  });
  openDialog(_("Links"), h("p", {}, _("Whoever has a link has its seat.")), rows.slice(1), rows[0]);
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
      view.has_aid && h("a.button", aid, _("Rules")),
      view.has_story && button("story", _("Scores"), () => table.showStory()),
      button("undo", _("Undo"), () => table.undo(), whyNoUndo),
      button("save", _("Save"), () => table.save("POST tables/{name}/save")),
      view.is_host && button("scenario", _("Keep as a test"), () => table.save("POST tables/{name}/scenario")),
      view.may_reseat && button("seats", _("Seats"), () => table.whileBusy(() => showSeats(view, table))),
      table.showsHandsUnasked && button("hide-hands", _("Ask again"), () => table.takeScreen({ always: false })),
      view.is_host && button("links", _("Links"), () => table.whileBusy(() => showLinks(table))),
      h("a.button", { href: "./" }, _("New game")),
      languageMenu(),
    ),
  ];
}
