// Show the table that the address names after its `#`, or else the lobby.

import { language, languageTag } from "./i18n.js";
import { showLobby } from "./lobby.js";
import { Table } from "./table.js";
import { loadPictures } from "./tokens.js";

document.documentElement.lang = languageTag(language);
addEventListener("hashchange", () => location.reload());
await loadPictures();

const root = /** @type {HTMLElement} */ (document.getElementById("app"));
const [name, token] = location.hash.slice(1).split("/");
if (token) new Table(root, name, token).open();
else showLobby(root);
