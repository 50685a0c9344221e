import { showLobby } from "./lobby.js";
import { showTable } from "./table.js";
import { language } from "./words.js";

document.documentElement.lang = language;
addEventListener("hashchange", () => location.reload());

const root = document.getElementById("app");
const [table, token] = location.hash.slice(1).split("/");
if (token) showTable(root, encodeURIComponent(table), encodeURIComponent(token));
else showLobby(root);
