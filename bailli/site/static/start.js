// The start of a published site: put an engine behind the table's page, and then load that page.

/** @import { Manifest } from "./manifest.js" */
import { backEnd, Refused } from "./api.js";
import { startWorker } from "./caller.js";
import { SITE, tableUrl } from "./invitations.js";

const LINK = "link";
const status = /** @type {HTMLElement} */ (document.getElementById("starting"));
status.textContent = "…";

/** @type {Manifest} */
const manifest = await (await fetch("game.json", { cache: "no-cache" })).json();
const engine = startWorker("table_worker.js");
const started = engine("start", manifest, SITE);

/** @param {string} preferred */
function phrases(preferred) {
  const [languages, code] = [Object.keys(manifest.phrases), preferred.replace("-", "_")];
  const language = [code, code.split("_")[0]].find((wanted) => languages.includes(wanted)) ?? "en";
  return { language, languages, phrases: manifest.phrases[language] };
}

/** @param {string} route @param {object} body @param {object} [query] */
async function ask(route, body, query = {}, name = "") {
  const { body: answer, status, reason } = await engine("request", { route, name, query, body });
  if (status === 507) throw new Refused(status, _("This browser cannot store the game, so nothing has changed."));
  if (status) throw new Refused(status, reason);
  return answer;
}

/** The game in a link becomes a table of this browser, whose address takes the link's place. @param {string} text */
async function receive(text) {
  const { table, links } = await ask("POST link", { text });
  location.replace(tableUrl(table, links[0].token));
  return new Promise(() => {});
}

backEnd.isInThePage = true;
backEnd.pictures = Object.fromEntries(Object.entries(manifest.pictures).map(([key, { address }]) => [key, address]));
backEnd.send = async (route, { query = {}, body = {} }, { name = "", token = "" }) => {
  if (route === "GET phrases") return phrases(`${query.preferred}`);
  if (name === LINK && route.includes("tables/")) return receive(token);
  const seed = route === "POST tables" && { seed: new URLSearchParams(location.search).get("seed") };
  return ask(route, { ...body, ...seed }, query, name);
};

const { _ } = await import("./i18n.js");
status.replaceChildren(_("Loading the game…"), document.createElement("progress"));
try {
  await started;
  const editor = manifest.edition.has_editor ? new (await import("./editor.js")).Editor(manifest) : null;
  await ask("POST edits", { files: editor?.playable ?? {} });
  // The loading sign stays until there is something to show.
  await ask("GET games", {}).catch(() => {});
  const { show } = await import("./main.js");
  editor?.open(async (files) => {
    await ask("POST edits", { files });
    if (!location.hash.includes("/")) show();
  });
} catch (error) {
  const failed = _("The game could not be loaded. Check your connection, and reload the page.");
  status.replaceChildren(failed, Object.assign(document.createElement("pre"), { textContent: `${error}` }));
}
