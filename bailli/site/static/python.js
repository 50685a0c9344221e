// Inside a worker: start Python with bailli in it, and answer the page's calls.

/** @import { Manifest } from "./manifest.js" */

const PACKAGES = "/packages";

/** A site that is published again must not mix old parts with new. @param {string} name */
export async function fetchPart(name) {
  const response = await fetch(new URL(`../python/${name}`, import.meta.url), { cache: "no-cache" });
  if (!response.ok) throw new Error(`python/${name}: ${response.status} ${response.statusText}`);
  return response.arrayBuffer();
}

/** Importing straight from the archive would compile each module twice. @param {any} python @param {ArrayBuffer} archive */
export const unpack = (python, archive) => python.unpackArchive(archive, "zip", { extractDir: PACKAGES });

/** Gives Pyodide, and an object of the class that `maker` names. @param {Manifest} manifest @param {string} maker */
export async function startPython(manifest, maker) {
  const indexURL = new URL(manifest.pyodide, new URL("../", import.meta.url)).href;
  const loading = import(`${indexURL}pyodide.mjs`).then(({ loadPyodide }) => loadPyodide({ indexURL }));
  const [python, engine] = await Promise.all([loading, fetchPart("engine.zip")]);
  unpack(python, engine);
  // Modules stay alive, so collecting garbage while they load would only take time.
  python.runPython(`
import gc, os, pathlib, sys
gc.disable()
os.chdir("/")
sys.dont_write_bytecode = True
sys.path.insert(0, "${PACKAGES}")
from dsl.syntax.grammar import saved_parser
saved_parser(pathlib.Path("${PACKAGES}/parser").read_bytes())
import ${maker.slice(0, maker.lastIndexOf("."))}
gc.freeze()
gc.enable()
`);
  return [python, python.runPython(maker)(JSON.stringify(manifest.edition))];
}

/** @param {Record<string, (...values: any[]) => unknown>} calls */
export function serve(calls) {
  addEventListener("message", async ({ data: { id, name, values } }) => {
    try {
      postMessage({ id, result: await calls[name](...values) });
    } catch (error) {
      postMessage({ id, error: error instanceof Error ? error.message : `${error}` });
    }
  });
}
