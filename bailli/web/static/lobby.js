// Setting up a table, opening a playthrough, and the tables that this browser has opened.

import { invitations, link, remember, request } from "./api.js";
import { h } from "./dom.js";
import { dialog, field, select, whoPlays } from "./forms.js";
import { picture, tinted } from "./tokens.js";
import { language, otherLanguage, switchLanguage, t } from "./words.js";

const NAMES = ["Ada", "Ben", "Cleo", "Dev", "Elsa", "Finn"];

const SKYLINE = {
  trees: "#2f7040",
  cottage: "#b5533a",
  mill: "#8a5a2b",
  fort: "#3d5a80",
  stall: "#a2452f",
  spire: "#667079",
};

// In a playthrough, a seat's name is one word.
const oneWord = (name) => name.trim().replace(/[\s'’.-]+/g, "_");

function sitDown(invitation) {
  remember(invitation);
  location.href = link(invitation.table, invitation.links[0].token);
}

function seatRow(seat, bots) {
  const name = {
    value: NAMES[seat] ?? `p${seat + 1}`,
    maxlength: 24,
    required: true,
    "aria-label": t("Seat {}", seat + 1),
  };
  return h("div.field", {}, h("input", name), whoPlays(seat, bots, seat ? "greedy" : ""));
}

function optionRow([name, value]) {
  const isFlag = value === "yes" || value === "no";
  const control = isFlag
    ? select(
        { name },
        [
          ["yes", t("yes")],
          ["no", t("no")],
        ],
        value,
      )
    : h("input", { name, value });
  return field(name.replaceAll("_", " "), control);
}

// `trying` wraps a handler, and shows what it throws.
function newGame({ games, bots }, trying) {
  const [count, seats, options] = [h("div"), h("div"), h("div")];
  const start = h("button.primary", { id: "start", disabled: true }, t("Start"));
  const setSeats = (length) =>
    seats.replaceChildren(...Array.from({ length }, (_, i) => seats.children[i] ?? seatRow(i, bots)));
  let defaults = {};

  const describe = trying(async () => {
    const name = game.value;
    start.disabled = true;
    const about = await request(`games/${encodeURIComponent(name)}`);
    if (name !== game.value) return;
    game.selectedOptions[0].textContent = about.title;
    const counts = Array.from({ length: about.most - about.fewest + 1 }, (_, i) => [
      about.fewest + i,
      about.fewest + i,
    ]);
    const chosen = about.players ?? about.fewest;
    const onchange = (event) => setSeats(+event.target.value);
    count.replaceChildren(field(t("Players"), select({ id: "count", onchange }, counts, chosen)));
    setSeats(chosen);
    defaults = about.defaults;
    options.replaceChildren(...Object.entries({ ...defaults, ...about.options }).map(optionRow));
    start.disabled = false;
  });
  const game = select({ id: "game", onchange: describe }, Object.entries(games), localStorage.getItem("game"));
  const sharing = select({ id: "sharing" }, [
    ["screen", t("on this screen")],
    ["links", t("each by their own link")],
  ]);
  const pace = select({ id: "pace" }, [
    ["0.5", t("slowly enough to follow")],
    ["0", t("at once")],
  ]);

  const create = trying(async () => {
    const changed = [...options.querySelectorAll("[name]")].filter((input) => input.value !== defaults[input.name]);
    const body = {
      game: game.value,
      seats: [...seats.children].map(({ children: [name, bot] }) => ({
        name: oneWord(name.value),
        bot: bot.value || null,
      })),
      options: Object.fromEntries(changed.map((input) => [input.name, input.value])),
      shared: sharing.value === "screen",
      pace: +pace.value,
    };
    localStorage.setItem("game", game.value);
    // A doubled click must not open two tables.
    start.disabled = true;
    try {
      sitDown(await request("tables", { body }));
    } catch (error) {
      start.disabled = false;
      throw error;
    }
  });

  describe();
  return h(
    "form.sheet",
    { onsubmit: create },
    h("h2", {}, t("New game")),
    field(t("Game"), game),
    count,
    seats,
    options,
    field(t("People play"), sharing),
    field(t("Bots play"), pace),
    start,
  );
}

function openFile(trying) {
  async function load(text, scenario) {
    const answer = await request("load", { body: { text, scenario } });
    if (!answer.scenarios) return sitDown(answer);
    const choose = (index) =>
      trying(() => {
        box.close();
        return load(text, index);
      });
    const buttons = answer.scenarios.map((title, index) => h("button", { onclick: choose(index) }, title));
    const box = dialog(t("Which scenario?"), h("div.list", {}, buttons));
  }
  const onchange = trying(async () => {
    const text = await file.files[0].text();
    file.value = "";
    await load(text, null);
  });
  const title = t("Open a .play file");
  const file = h("input", { id: "file", type: "file", accept: ".play", "aria-label": title, onchange });
  const about = t("Step through a playthrough, or go on with a saved game.");
  return h("section.sheet", {}, h("h2", {}, title), h("p", {}, about), file);
}

function knownTables() {
  const row = ({ table, title, links, at }) =>
    h("a", { href: link(table, links[0].token) }, title, h("small", {}, new Date(at).toLocaleString(language)));
  const rows = invitations().map(row);
  return rows.length > 0 && h("section.sheet", {}, h("h2", {}, t("Your tables")), h("div.list", {}, rows));
}

export async function showLobby(root) {
  const offer = await request("games");
  const problem = h("pre.problem", { role: "alert" });
  const trying = (work) => async (event) => {
    event?.preventDefault();
    problem.textContent = "";
    try {
      await work();
    } catch (error) {
      problem.textContent = t(error.message);
      problem.scrollIntoView({ block: "nearest" });
    }
  };
  const skyline = Object.entries(SKYLINE).map(([name, colour]) => h("div", { style: tinted(colour) }, picture(name)));
  root.replaceChildren(
    h("header.bar", {}, h("h1", {}, "bailli"), h("nav", {}, h("button", { onclick: switchLanguage }, otherLanguage))),
    h(
      "main.lobby",
      {},
      h("div.skyline", {}, skyline),
      problem,
      newGame(offer, trying),
      h("div.list", {}, openFile(trying), knownTables()),
    ),
  );
}
