// The rules beside the table: a text to change, its faults as one types, the scenarios' results, and a download.

/** @import { Edits } from "./kept_edits.js" */
/** @import { Diagnostic, Manifest, Result } from "./manifest.js" */
import { startWorker } from "./caller.js";
import { codeArea, selectPlace } from "./code_area.js";
import { button, h } from "./elements.js";
import { confirm, download, select } from "./forms.js";
import { _ } from "./i18n.js";
import { KeptEdits } from "./kept_edits.js";
import { render } from "./vendor/preact.module.js";

const SHIPPED = "<shipped>/";
const PAUSE = 500; // milliseconds without typing, before a check
const MOST_FOUND = 30;

/** @param {string} file */
const shortName = (file) => file.replace(/^<shipped>\/[^/]*\//, "");

/** @param {string} address @returns {Promise<string>} */
async function inBase64(address) {
  if (address.startsWith("data:")) return address.split(",")[1];
  const bytes = new Uint8Array(await (await fetch(address)).arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

export class Editor {
  #root = Object.assign(document.createElement("section"), { id: "editor" });
  #isOpen = innerWidth > 1100;
  #sought = "";
  #problem = "";
  /** Null while they are being checked. @type {Diagnostic[] | null} */
  #diagnostics = null;
  /** @type {Result[]} */
  #results = [];
  #hasAllResults = false;
  /** Work for an earlier version of the text stops. */
  #version = 0;
  /** @type {Promise<(method: string, ...values: unknown[]) => Promise<any>> | undefined} */
  #engine;
  /** @type {(edits: Edits) => Promise<void>} */
  #play = async () => {};

  /** @param {Manifest} manifest */
  constructor(manifest) {
    this.manifest = manifest;
    const { files, scenarios, paths } = manifest.edition;
    /** @type {Edits} */
    this.published = { ...files, ...scenarios };
    this.kept = new KeptEdits(manifest.edition.digest);
    const kept = this.kept.read();
    this.edits = kept.edits;
    this.playable = kept.playable;
    this.file = Object.keys(this.edits)[0] ?? paths[paths.length - 1];
  }

  /** @param {(edits: Edits) => Promise<void>} play Hands rules that have no error to the table. */
  open(play) {
    this.#play = play;
    document.body.prepend(this.#root);
    // The table has keys of its own.
    this.#root.addEventListener("keydown", (event) => event.stopPropagation());
    addEventListener("storage", () => {
      const { edits } = this.kept.read();
      if (JSON.stringify(edits) === JSON.stringify(this.edits)) return;
      // Another tab has edited the rules.
      this.edits = edits;
      if (this.#engine) this.#check(PAUSE);
    });
    this.#toggle(this.#isOpen || this.kept.older().length > 0);
  }

  /** @param {boolean} isOpen */
  #toggle(isOpen) {
    this.#isOpen = isOpen;
    document.body.classList.toggle("editing", isOpen);
    if (isOpen && !this.#engine) this.#check(0);
    this.#render();
  }

  /** @param {string} method @param {unknown[]} values */
  async #ask(method, ...values) {
    this.#engine ??= (async () => {
      const call = startWorker("editor_worker.js");
      await call("start", this.manifest);
      return (name, ...given) => call("ask", name, ...given);
    })();
    return (await this.#engine)(method, ...values);
  }

  /** @param {string} file */
  #text = (file) => this.edits[file] ?? this.published[file];

  /** Of a workbook, the site has only some cells. A variant changes a shipped game from its own file. @param {string} file */
  #whyFixed(file) {
    if (file.endsWith("]")) return _("A workbook cannot be edited here.");
    const isUnder = file.startsWith(SHIPPED) && this.manifest.edition.paths.some((path) => !path.startsWith(SHIPPED));
    return isUnder ? _("This file belongs to the base game: write your changes in the variant.") : "";
  }

  /** @param {Edits} edits */
  #change(edits) {
    this.edits = Object.fromEntries(Object.entries(edits).filter(([file, text]) => text !== this.published[file]));
    this.#keep();
    this.#check(PAUSE);
  }

  #keep() {
    try {
      this.kept.write({ edits: this.edits, playable: this.playable });
      this.#problem = "";
    } catch {
      this.#problem = _("This browser cannot store your changes. Download them before you leave.");
    }
  }

  /** @param {number} delay */
  async #check(delay) {
    const [version, edits] = [++this.#version, this.edits];
    const isStale = () => version !== this.#version;
    [this.#diagnostics, this.#results, this.#hasAllResults] = [null, [], false];
    this.#render();
    await new Promise((resolve) => setTimeout(resolve, delay));
    try {
      // The engine may be busy, and checks must not pile up behind it.
      await this.#ask("next_result");
      if (isStale()) return;
      /** @type {Diagnostic[]} */
      const diagnostics = await this.#ask("check", edits);
      if (isStale()) return;
      if (!diagnostics.some(({ severity }) => severity === "error")) await this.#handOver(edits);
      if (!isStale()) this.#diagnostics = diagnostics;
      while (!(isStale() || this.#hasAllResults)) {
        this.#render();
        const result = await this.#ask("next_result");
        if (isStale()) return;
        if (result) this.#results.push(result);
        else this.#hasAllResults = true;
      }
    } catch (error) {
      this.#problem = `${error}`;
    }
    this.#render();
  }

  /** @param {Edits} edits */
  async #handOver(edits) {
    const rules = Object.fromEntries(Object.entries(edits).filter(([file]) => file in this.manifest.edition.files));
    if (JSON.stringify(rules) === JSON.stringify(this.playable)) return;
    this.playable = rules;
    this.#keep();
    await this.#play(rules);
  }

  async #download() {
    const pictures = Object.values(this.manifest.pictures).map(async (each) => [
      each.name,
      await inBase64(each.address),
    ]);
    const archive = atob(await this.#ask("archive", this.edits, Object.fromEntries(await Promise.all(pictures))));
    const bytes = Uint8Array.from(archive, (letter) => letter.charCodeAt(0));
    download(`${this.manifest.edition.name}.zip`, bytes);
  }

  /** @param {Pick<Diagnostic, "file" | "line" | "column" | "end_line" | "end_column">} place */
  #goTo(place) {
    if (!(place.file in this.published)) return;
    [this.file, this.#sought] = [place.file, ""];
    this.#render();
    selectPlace(this.#root, place);
  }

  // Drawing

  /** @param {Diagnostic} fault @param {string} [title] */
  #fault(fault, title) {
    const place = _("{}, line {}", shortName(fault.file), fault.line);
    const more = [...fault.notes, fault.hint].map((text) => text && h("small", {}, text));
    const attributes = { class: fault.severity, onClick: () => this.#goTo(fault) };
    return h("button.finding", attributes, h("b", {}, title ?? place), h("span", {}, fault.message), more);
  }

  #found() {
    const sought = this.#sought.toLowerCase();
    const lines = Object.keys(this.published).flatMap((file) =>
      this.#text(file)
        .split("\n")
        .map((text, index) => ({ file, text, line: index + 1, column: text.toLowerCase().indexOf(sought) + 1 })),
    );
    const found = lines.filter(({ column }) => column > 0).slice(0, MOST_FOUND);
    const rows = found.map(({ text, ...place }) => {
      const onClick = () => this.#goTo({ ...place, end_line: place.line, end_column: place.column + sought.length });
      const title = _("{}, line {}", shortName(place.file), place.line);
      return h("button.finding", { onClick }, h("b", {}, title), h("code", {}, text.trim()));
    });
    return rows.length > 0 ? rows : h("p", {}, _("No file has these words."));
  }

  #findings() {
    const diagnostics = this.#diagnostics;
    if (!diagnostics) return h("p", { id: "verdict", "aria-busy": true }, _("Checking…"));
    const hasErrors = diagnostics.some(({ severity }) => severity === "error");
    const verdict = hasErrors
      ? _("The rules have errors. The table keeps the last ones that worked.")
      : _("No error. The table plays by these rules.");
    const failed = this.#results.filter(({ faults }) => faults.length > 0);
    const counts = _("Scenarios: {} passed, {} failed", this.#results.length - failed.length, failed.length);
    const hasScenarios = !hasErrors && Object.keys(this.manifest.edition.scenarios).length > 0;
    return [
      h("p", { id: "verdict", class: hasErrors ? "error" : "fine" }, verdict),
      diagnostics.map((fault) => this.#fault(fault)),
      hasScenarios && h("p", { id: "results", "aria-busy": !this.#hasAllResults }, counts, !this.#hasAllResults && "…"),
      failed.map(({ title, faults }) => this.#fault(faults[0], title)),
    ];
  }

  #olderEdits() {
    const older = this.kept.older();
    const drop = () => {
      this.kept.dropOlder();
      this.#render();
    };
    const links = older.map(([file, text], index) =>
      button(`older-${index}`, shortName(file), () => download(shortName(file), text)),
    );
    const note = _(
      "New rules have been published, and your earlier changes are not applied to them. You can download them:",
    );
    return older.length > 0 && h("div.notice", {}, h("p", {}, note), links, button("drop-older", _("Forget"), drop));
  }

  #tools() {
    const files = Object.keys(this.published).map((file) => [file, shortName(file) + (file in this.edits ? " •" : "")]);
    /** @param {{ currentTarget: HTMLSelectElement }} event */
    const onChange = (event) =>
      this.#goTo({ file: event.currentTarget.value, line: 1, column: 1, end_line: 1, end_column: 1 });
    /** @param {{ currentTarget: HTMLInputElement }} event */
    const onInput = (event) => {
      this.#sought = event.currentTarget.value;
      this.#render();
    };
    const search = { id: "find", type: "search", value: this.#sought, onInput };
    const warning = _("This drops all your changes, and goes back to the rules as they were published.");
    const reset = () => confirm(_("Start again"), warning, () => this.#change({}));
    return h(
      "div.tools",
      {},
      select({ id: "rule-file", "aria-label": _("File"), value: this.file, onChange }, files, this.file),
      h("input", { ...search, placeholder: _("Find"), "aria-label": _("Find") }),
      button("download", _("Download"), () => this.#download()),
      button("reset", _("Start again"), reset, { disabled: Object.keys(this.edits).length === 0 }),
      button("hide-editor", "✕", () => this.#toggle(false), { "aria-label": _("Close") }),
    );
  }

  #render() {
    if (!this.#isOpen) {
      return render(
        button("show-editor", _("Edit the rules"), () => this.#toggle(true), { class: "primary" }),
        this.#root,
      );
    }
    const { file } = this;
    const whyFixed = this.#whyFixed(file);
    const faults = [...(this.#diagnostics ?? []), ...this.#results.flatMap((result) => result.faults)];
    const own = faults.filter((fault) => fault.file === file);
    /** @param {string} text */
    const onEdit = (text) => this.#change({ ...this.edits, [file]: text });
    const page = [
      this.#tools(),
      this.#olderEdits(),
      h("p.message", { role: "alert" }, this.#problem || whyFixed || null),
      codeArea(shortName(file), this.#text(file), own, whyFixed ? null : onEdit),
      h("div.findings", { "aria-live": "polite" }, this.#sought ? this.#found() : this.#findings()),
    ];
    render(page, this.#root);
  }
}
