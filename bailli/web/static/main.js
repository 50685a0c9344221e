// Show the table that the address names after its `#`, or else the lobby.

import { language, languageTag } from "./i18n.js";
import { showLobby } from "./lobby.js";
import { Table } from "./table.js";
import { loadPictures } from "./tokens.js";

let leaving = new AbortController();

/** The page is not reloaded for this, since a published site would have to start its engine again. */
export function show() {
  leaving.abort();
  leaving = new AbortController();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  // Whatever is still under way for the last page draws on an element that has gone.
  const root = Object.assign(document.createElement("div"), { id: "app" });
  document.getElementById("app")?.replaceWith(root);
  const [name, token] = location.hash.slice(1).split("/");
  if (token) new Table(root, name, token).open(leaving.signal);
  else showLobby(root, leaving.signal);
}

document.documentElement.lang = languageTag(language);
addEventListener("hashchange", show);
await loadPictures();
show();
