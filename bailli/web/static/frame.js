// Around the board: the bar and its dialogs, notices, and the log.

import { invitations, link, remember, request } from "./api.js";
import { h, once } from "./dom.js";
import { dialog, field, whoPlays } from "./forms.js";
import { token } from "./tokens.js";
import { otherLanguage, switchLanguage, t } from "./words.js";

const invitationTo = ({ name, token }) =>
  invitations().find((known) => known.table === name && known.links[0].token === token);

function showLinks({ table, links }) {
  const row = ({ token, seats }) => {
    const address = h("input", { readonly: true, value: link(table, token), onfocus: () => address.select() });
    return field(seats.join(", ") || t("Spectators"), address);
  };
  dialog(t("Links"), h("p", {}, t("Whoever has a link has its seat.")), links.slice(1).map(row));
}

async function showSeats(view, table) {
  const { bots } = await request("games");
  const menus = view.bots.map((bot, seat) => whoPlays(seat, bots, bot ?? ""));
  const apply = () => {
    box.close();
    table.change("/seats", { bots: menus.map((menu) => menu.value || null) });
  };
  const rows = menus.map((menu, seat) => field(view.players[seat].name, menu));
  const box = dialog(t("Seats"), rows, h("button.primary", { id: "reseat", onclick: apply }, t("Apply")));
}

export function bar(view, table) {
  const invitation = invitationTo(table.follower);
  const button = (id, text, work, more) => h("button", { id, onclick: once(work), ...more }, text);
  const noUndo = view.no_undo && { "aria-disabled": "true", title: t(view.no_undo) };
  return [
    h("h1", {}, view.title),
    h("div.status", {}, view.phase && h("span.phase", {}, view.phase), view.status.map(token)),
    h(
      "nav",
      {},
      button("undo", t("Undo"), () => table.change("/undo"), noUndo),
      button("save", t("Save"), () => table.keep("/save")),
      view.is_host && button("scenario", t("Keep as a test"), () => table.keep("/scenario")),
      view.may_reseat && button("seats", t("Seats"), () => table.attempt(() => showSeats(view, table))),
      invitation && button("links", t("Links"), () => showLinks(invitation)),
      h("a.button", { href: "./" }, t("New game")),
      button("language", otherLanguage, switchLanguage),
    ),
  ];
}

export function notices({ faults, failure, fork, reloaded, has_lost_its_rules }, follower) {
  const notice = (title, lines, action) =>
    h("div.notice", { role: "alert" }, h("b", {}, title), action, lines.length > 0 && h("pre", {}, lines.join("\n\n")));
  const rememberFork = () => {
    const invitation = invitationTo(follower);
    if (invitation) remember({ ...invitation, table: fork });
  };
  const toFork = { id: "fork", href: link(fork, follower.token), onclick: rememberFork };
  const changes = reloaded?.changes.length > 0 ? [reloaded.changes.join("\n")] : [];
  const applied = changes.length
    ? t("The rules were reloaded, and your moves replayed with these changes:")
    : t("The rules were reloaded. Only their words or looks have changed.");
  return [
    reloaded && !fork && !faults.length && notice(applied, changes),
    has_lost_its_rules &&
      notice(t("This game was saved under other rules, and is replayed under the present ones."), []),
    fork &&
      notice(
        t("The new rules cannot replay every move, so this game keeps its old rules."),
        [...changes, ...faults],
        h("a.button", toFork, t("Go on under the new rules")),
      ),
    !fork && faults.length > 0 && notice(t("The rule files have faults. This is the last good game."), faults),
    failure.length > 0 && notice(t("The game stopped here."), failure),
  ];
}

// French sets a space inside its quotation marks and before a colon, where a line must not break.
const unbroken = (text) => text.replace(/(«) | ([»:])/g, "$1\u00a0$2");

export function logLines({ log, players }) {
  const line = ([kind, text, seat]) =>
    h(`p.told-${kind}`, { style: { "--tint": players[seat]?.token.colour } }, unbroken(text));
  return log.map(line);
}
