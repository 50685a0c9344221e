// Controls that the lobby and the table share.

/** @import { Attributes, Tag } from "./elements.js" */
/** @import { ComponentChildren } from "./vendor/preact.module.js" */
import { button, h } from "./elements.js";
import { _, language, languageName, languages, switchLanguage } from "./i18n.js";
import { render } from "./vendor/preact.module.js";

/** @param {string} label @param {Tag} control */
export const field = (label, control) => h("label.field", {}, h("span", {}, label), control);

/**
 * @param {Attributes<"select"> & { class?: string }} attributes
 * @param {string[][]} choices Pairs of a value and its text.
 * @param {string | null} [chosen] The value that is selected at first.
 */
export function select(attributes, choices, chosen) {
  const options = choices.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h("select", attributes, options);
}

/** The bots that have a title, with the levels from the weakest. @returns {Map<string, string>} */
const levels = () =>
  new Map([
    ["random", _("Bot: beginner")],
    ["greedy", _("Bot: easy")],
    ["mcts", _("Bot: medium")],
    ["ismcts", _("Bot: medium, for secrets")],
    ["learned", _("Bot: hard")],
    ["expert", _("Bot: expert")],
    ["first", _("Bot: always the first move")],
    ["last", _("Bot: always the last move")],
  ]);

/** @param {string} bot */
export const botTitle = (bot) => levels().get(bot) ?? _("Bot: {}", bot);

/** Its value is a bot's name, or "" for a person. @param {number} seat @param {string[]} bots @param {string} chosen */
export function botSelect(seat, bots, chosen) {
  const inOrder = new Set([...[...levels().keys()].filter((bot) => bots.includes(bot)), ...bots]);
  const choices = [["", _("Person")], ...[...inOrder].map((bot) => [bot, botTitle(bot)])];
  return select({ name: "bot", "aria-label": _("Who plays seat {}", seat + 1) }, choices, chosen);
}

/** What each `botSelect` in `parent` says: a bot's name, or null for a person. @param {Element} parent */
export const chosenBots = (parent) =>
  [...parent.querySelectorAll("select")].filter(({ name }) => name === "bot").map(({ value }) => value || null);

/** A button if there is just one other language, and otherwise a list. */
export function languageMenu() {
  const others = languages.filter((code) => code !== language);
  if (others.length === 1) return button("language", languageName(others[0]), () => switchLanguage(others[0]));
  const choices = languages.map((code) => [code, languageName(code)]);
  return select(
    { id: "language", "aria-label": _("Language"), onChange: (event) => switchLanguage(event.currentTarget.value) },
    choices,
    language,
  );
}

/** @param {string} title @param {ComponentChildren[]} children */
export function openDialog(title, ...children) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.setAttribute("aria-label", title);
  dialog.onclose = () => dialog.remove();
  const close = h("button.close", { "aria-label": _("Close"), onClick: () => dialog.close() }, "✕");
  render([h("h2", {}, title), children, close], dialog);
  dialog.showModal();
  return dialog;
}

/** @param {string} action @param {string} warning @param {() => void} work */
export function confirm(action, warning, work) {
  const onClick = () => {
    dialog.close();
    work();
  };
  const dialog = openDialog(action, h("p", {}, warning), h("button.primary", { id: "confirm", onClick }, action));
}

/** @param {string} name @param {BlobPart} contents */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

/** A page that came without HTTPS has no `navigator.clipboard`. @param {{ currentTarget: HTMLElement }} event */
function copyLink({ currentTarget }) {
  currentTarget.parentElement?.querySelector("input")?.select();
  if (document.execCommand("copy")) currentTarget.textContent = _("Copied");
}

/** @param {string} label @param {string} value */
export const linkToCopy = (label, value) =>
  h(
    "span.link",
    { key: value },
    h("input", { readOnly: true, value, "aria-label": label }),
    h("button", { onClick: copyLink }, _("Copy")),
  );
