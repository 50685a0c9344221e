// The banners that report edited rules and errors.

/** @import { Connection } from "./connection.js" */
/** @import { Tag } from "./elements.js" */
/** @import { View } from "./payloads.js" */
import { h } from "./elements.js";
import { _, translate } from "./i18n.js";
import { tableUrl } from "./invitations.js";

/** @param {string} title @param {string[]} details @param {Tag} [action] */
const notice = (title, details, action) =>
  h(
    "div.notice",
    { role: "alert" },
    h("b", {}, title),
    action,
    details.length > 0 && h("pre", {}, details.join("\n\n")),
  );

/** @param {string} fork @param {Connection} connection */
const forkLink = (fork, { token }) =>
  h("a.button", { id: "fork", href: tableUrl(fork, token) }, _("Go on under the new rules"));

/** @param {View} view @param {Connection} connection */
export function notices({ faults, failure, fork, reloaded, has_lost_its_rules, has_older_rules }, connection) {
  const changes = reloaded?.changes.length ? [reloaded.changes.join("\n")] : [];
  const applied = changes.length
    ? _("The rules were reloaded, and your moves replayed with these changes:")
    : _("The rules were reloaded. Only their words or looks have changed.");
  return [
    reloaded && !fork && !faults.length && notice(applied, changes),
    has_lost_its_rules &&
      notice(_("This game was saved under other rules, and is replayed under the present ones."), []),
    has_older_rules && notice(_("This game keeps the rules that it was saved with, and follows no rule file."), []),
    fork &&
      notice(
        _("The new rules do not fit this game as it stands, so it keeps its old rules."),
        [...changes, ...faults],
        forkLink(fork, connection),
      ),
    !fork && faults.length > 0 && notice(_("The rule files have faults. This is the last good game."), faults),
    failure.length > 0 && notice(_("The game stopped here."), failure.map(translate)),
  ];
}
