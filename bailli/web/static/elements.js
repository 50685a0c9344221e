// Shorthands for Preact's elements. Preact makes each string a text node, so a user's text is never read as markup.

/** @import { ComponentChildren, JSX, VNode } from "./vendor/preact.module.js" */
import { createElement } from "./vendor/preact.module.js";

/** @typedef {VNode<{ class?: string, children?: ComponentChildren }>} Tag */
/** @typedef {JSX.IntrinsicElements} Tags */
/**
 * @template {string} S
 * @typedef {Tags[(S extends `${infer Name}.${string}` ? Name : S) & keyof Tags]} Attributes
 */

/** The names whose values are true, as a `class` attribute. @param {Record<string, unknown>} flags */
export const classNames = (flags) =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");

/**
 * `h("div.a.b", { title: "t", class: "c" }, child, …)` is a div with the classes a, b and c.
 * @template {keyof Tags | `${keyof Tags}.${string}`} S
 * @param {S} selector
 * @param {Attributes<S> & { class?: string, "data-move"?: string, "data-piece"?: string, "data-line"?: number }} [attributes]
 * @param {ComponentChildren[]} children
 * @returns {Tag}
 */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  if (attributes?.class) classes.push(attributes.class);
  /** @type {Tag["props"]} */
  const props = { ...attributes, class: classes.join(" ") || undefined, children };
  return /** @type {Tag} */ (createElement(tag, props));
}

/** @param {{ draw: () => Tag }} props */
const Deferred = ({ draw }) => draw();

/** An element that is not built until Preact renders it. @param {string} key @param {() => Tag} draw */
export const deferred = (key, draw) => createElement(Deferred, { key, draw });

/**
 * A click handler that ignores the second half of a double click, which would land on the next decision.
 * @type {(work: () => unknown) => (event: MouseEvent) => void}
 */
export const singleClick = (work) => (event) => {
  if (event.detail <= 1) work();
};

/**
 * The key stops Preact from turning one button into another while it is being pressed.
 * @type {(id: string, text: string, work: () => unknown, more?: Attributes<"button"> & { class?: string }) => Tag}
 */
export const button = (id, text, work, more) => h("button", { id, key: id, onClick: singleClick(work), ...more }, text);
