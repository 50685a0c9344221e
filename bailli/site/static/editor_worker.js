// The editor has an engine of its own, so that checking the rules does not hold up the table.

import { serve, startPython } from "./python.js";

/** @type {any} */
let editor;

serve({
  /** @param {import("./manifest.js").Manifest} manifest */
  async start(manifest) {
    [, editor] = await startPython(manifest, "bailli.site.editing.Editor");
  },
  /** @param {string} method @param {unknown[]} values */
  ask: (method, ...values) => JSON.parse(editor[method](...values.map((value) => JSON.stringify(value)))),
});
