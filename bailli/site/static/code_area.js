// A text area over a copy of its text, which has the colours, the line numbers and the marks of faults.

/** @import { Diagnostic } from "./manifest.js" */
import { h } from "./elements.js";

const TOKENS = /("[^"]*"?|#.*|\b\d+\b)/;

/** @param {string} line */
const coloured = (line) =>
  line.split(TOKENS).map((part, index) => {
    if (index % 2 === 0) return part;
    return h("span", { class: part[0] === '"' ? "code-text" : part[0] === "#" ? "code-comment" : "code-number" }, part);
  });

/** Columns count characters, and JavaScript's strings count halves of some. @param {string} line @param {number} column */
const offsetOf = (line, column) => [...line].slice(0, column - 1).join("").length;

/** @param {string} line @param {number} number @param {Diagnostic} [fault] */
function lineCopy(line, number, fault) {
  if (!fault) return h("div", { "data-line": number }, coloured(line), "\n");
  const from = offsetOf(line, fault.column);
  const to = Math.max(from + 1, fault.end_line === number ? offsetOf(line, fault.end_column) : line.length);
  const parts = [line.slice(0, from), h("mark", {}, line.slice(from, to)), line.slice(to), "\n"];
  return h("div", { "data-line": number, class: fault.severity }, parts);
}

/** A new line starts under the last, or further in after a colon. @param {KeyboardEvent & { currentTarget: HTMLTextAreaElement }} event */
function onKeyDown(event) {
  const { value, selectionStart, readOnly } = event.currentTarget;
  if (event.key !== "Enter" || event.isComposing || readOnly) return;
  const line = value.slice(0, selectionStart).split("\n").at(-1) ?? "";
  const indent = (line.match(/^ */)?.[0] ?? "") + (line.endsWith(":") ? "  " : "");
  // Unlike setting the value, this can be undone.
  if (document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
}

/** @param {string} name @param {string} text @param {Diagnostic[]} faults @param {((text: string) => void) | null} onEdit */
export function codeArea(name, text, faults, onEdit) {
  const byLine = new Map(faults.toReversed().map((fault) => [fault.line, fault]));
  const lines = text.split("\n").map((line, index) => lineCopy(line, index + 1, byLine.get(index + 1)));
  const plain = { spellcheck: false, autocapitalize: /** @type {const} */ ("off"), autocorrect: "off" };
  /** @param {{ currentTarget: HTMLTextAreaElement }} event */
  const onInput = (event) => onEdit?.(event.currentTarget.value);
  const attributes = { id: "rules", "aria-label": name, value: text, readOnly: !onEdit, onInput, onKeyDown };
  const layers = [h("div.copy", { "aria-hidden": true }, lines), h("textarea", { ...plain, ...attributes })];
  return h("div.code", { key: name }, h("div.layers", {}, layers));
}

/** @param {Element} root @param {Pick<Diagnostic, "line" | "column" | "end_line" | "end_column">} place */
export function selectPlace(root, { line, column, end_line, end_column }) {
  const area = root.querySelector("textarea");
  if (!area) return;
  const lines = area.value.split("\n");
  /** @param {number} number @param {number} at */
  const offset = (number, at) =>
    lines.slice(0, number - 1).reduce((sum, text) => sum + text.length + 1, offsetOf(lines[number - 1] ?? "", at));
  area.setSelectionRange(offset(line, column), offset(end_line, end_column));
  area.focus({ preventScroll: true });
  root.querySelector(`[data-line="${line}"]`)?.scrollIntoView({ block: "center" });
}
