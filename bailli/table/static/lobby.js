// Setting up a table, opening a playthrough, and the tables that this browser has opened.

import { invitations, link, remember, request } from "./api.js";
import { dialog, h } from "./dom.js";
import { language, otherLanguage, switchLanguage, t } from "./words.js";

const NAMES = ["Ada", "Ben", "Cleo", "Dev", "Elsa", "Finn"];

const field = (label, control) => h("label.field", {}, h("span", {}, label), control);
const select = (attributes, choices, chosen) =>
  h("select", attributes, choices.map(([value, text]) => h("option", { value, selected: value === chosen }, text)));

function sitDown(invitation) {
  remember(invitation);
  location.href = link(invitation.table, invitation.links[0].token);
}

export async function showLobby(root) {
  const { games, bots } = await request("games");
  const problem = h("pre.problem", { role: "alert" });
  const trying = (work) => async (event) => {
    event?.preventDefault();
    problem.textContent = "";
    try {
      await work();
    } catch (error) {
      problem.textContent = t(error.message);
    }
  };

  const [count, seats, options] = [h("div"), h("div"), h("div")];
  const start = h("button.primary", { id: "start", disabled: true }, t("Start"));
  const players = [["", t("Person")], ...bots.map((bot) => [bot, t("Bot: {}", bot)])];
  const seat = (index) =>
    h("div.field.seat", {},
      h("input", { value: NAMES[index] ?? `p${index + 1}`, maxlength: 24, required: true, "aria-label": t("Seat {}", index + 1) }),
      select({ "aria-label": t("Who plays seat {}", index + 1) }, players, index ? "greedy" : ""));
  const setSeats = (n) => seats.replaceChildren(...Array.from({ length: n }, (_, i) => seats.children[i] ?? seat(i)));

  let defaults = {};
  const describe = trying(async () => {
    const name = game.value;
    start.disabled = true;
    const about = await request(`games/${encodeURIComponent(name)}`);
    if (name !== game.value) return;
    game.selectedOptions[0].textContent = about.title;
    const counts = Array.from({ length: about.most - about.fewest + 1 }, (_, i) => [about.fewest + i, `${about.fewest + i}`]);
    const chosen = about.players ?? about.fewest;
    count.replaceChildren(field(t("Players"), select({ id: "count", onchange: (e) => setSeats(+e.target.value) }, counts, chosen)));
    setSeats(chosen);
    defaults = about.defaults;
    const values = Object.entries({ ...defaults, ...about.options });
    options.replaceChildren(...values.map(([option, value]) => field(option.replaceAll("_", " "), h("input", { name: option, value }))));
    start.disabled = false;
  });
  const game = select({ id: "game", onchange: describe }, Object.entries(games));
  const sharing = select({ id: "sharing" }, [["screen", t("on this screen")], ["links", t("each by their own link")]]);
  const pace = select({ id: "pace" }, [["0.5", t("slowly enough to follow")], ["0", t("at once")]]);

  const create = trying(async () => {
    const changed = [...options.querySelectorAll("input")].filter((input) => input.value !== defaults[input.name]);
    const body = {
      game: game.value,
      seats: [...seats.children].map(({ children: [name, bot] }) => ({ name: name.value.trim(), bot: bot.value || null })),
      options: Object.fromEntries(changed.map((input) => [input.name, input.value])),
      shared: sharing.value === "screen",
      pace: +pace.value,
    };
    sitDown(await request("tables", { body }));
  });

  async function load(text, scenario) {
    const answer = await request("load", { body: { text, scenario } });
    if (!answer.scenarios) return sitDown(answer);
    const choose = (index) => trying(() => (box.close(), load(text, index)));
    const box = dialog(t("Which scenario?"), h("div.list", {}, answer.scenarios.map((title, i) => h("button", { onclick: choose(i) }, title))));
  }
  const file = h("input", { id: "file", type: "file", accept: ".play", "aria-label": t("Open a .play file"), onchange: trying(async () => {
    const text = await file.files[0].text();
    file.value = "";
    await load(text, null);
  }) });

  const known = invitations().map(({ table, title, links, at }) =>
    h("a", { href: link(table, links[0].token) }, title, h("small", {}, new Date(at).toLocaleString(language))));
  root.replaceChildren(
    h("header.bar", {}, h("h1", {}, "bailli"), h("nav", {}, h("button", { onclick: switchLanguage }, otherLanguage))),
    h("main.lobby", {},
      h("form.sheet", { onsubmit: create }, h("h2", {}, t("New game")), field(t("Game"), game), count, seats, options,
        field(t("People play"), sharing), field(t("Bots play"), pace), start),
      h("div.list", {},
        h("section.sheet", {}, h("h2", {}, t("Open a .play file")), h("p", {}, t("Step through a playthrough, or go on with a saved game.")), file),
        known.length > 0 && h("section.sheet", {}, h("h2", {}, t("Your tables")), h("div.list", {}, known))),
      problem));
  await describe();
}
