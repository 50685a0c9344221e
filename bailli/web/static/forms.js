// Controls that the lobby and the table share.

import { h } from "./dom.js";
import { t } from "./words.js";

export const field = (label, control) => h("label.field", {}, h("span", {}, label), control);

// `choices` are pairs of a value and its text.
export function select(attributes, choices, chosen) {
  const options = choices.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h("select", attributes, options);
}

// Its value is a bot's name, or "" for a person.
export function whoPlays(seat, bots, chosen) {
  const choices = [["", t("Person")], ...bots.map((bot) => [bot, t("Bot: {}", bot)])];
  return select({ "aria-label": t("Who plays seat {}", seat + 1) }, choices, chosen);
}

export function dialog(title, ...children) {
  const close = h("button.close", { "aria-label": t("Close"), onclick: () => box.close() }, "✕");
  const box = h("dialog", { "aria-label": title, onclose: () => box.remove() }, h("h2", {}, title), children, close);
  document.body.append(box);
  box.showModal();
  return box;
}
