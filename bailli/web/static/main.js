import { showLobby } from "./lobby.js";
import { Table } from "./table.js";
import { loadPictures } from "./tokens.js";
import { language } from "./words.js";

document.documentElement.lang = language;
addEventListener("hashchange", () => location.reload());
await loadPictures();

const root = document.getElementById("app");
const [name, token] = location.hash.slice(1).split("/");
if (token) new Table(root, encodeURIComponent(name), encodeURIComponent(token)).open();
else showLobby(root);
