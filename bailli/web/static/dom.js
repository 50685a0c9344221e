// Elements are only ever made here, and a string only ever becomes a text node: nothing is read as markup.

const MOST_TEMPLATES = 2000;
const handlers = new WeakMap();
const templates = new Map();
const copiedFrom = new WeakMap();

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === false) continue;
    if (name === "style") {
      for (const [property, setting] of Object.entries(value)) element.style.setProperty(property, setting ?? "");
    } else if (name.startsWith("on")) listen(element, { [name]: value });
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

// `listen(element, {onclick: work})`, in a way that `patch` can carry over.
export function listen(element, more) {
  Object.assign(element, more);
  handlers.set(element, { ...handlers.get(element), ...more });
}

// `h("div.a.b", {title: "t", is: {c: true}}, child, …)` has the classes a, b and c.
export function h(selector, { is = {}, ...attributes } = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = filled(document.createElement(tag), attributes, children);
  element.classList.add(...classes, ...Object.keys(is).filter((name) => is[name]));
  return element;
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// For what has no handlers and depends on `data` alone: it is built once, and `patch` need not look inside it.
export function stamped(data, build) {
  const key = JSON.stringify(data);
  if (templates.size > MOST_TEMPLATES) templates.clear();
  if (!templates.has(key)) templates.set(key, build());
  const copy = templates.get(key).cloneNode(true);
  copiedFrom.set(copy, key);
  return copy;
}

// Give `parent` these children, keeping the elements that are there already.
// What is under a finger, in focus or scrolled then outlives a redrawing.
export function patch(parent, ...children) {
  const [olds, news] = [[...parent.childNodes], children.flat().filter(Boolean)];
  news.forEach((node, index) => {
    const old = olds[index];
    if (!old) parent.append(node);
    else if (identity(old) !== identity(node)) old.replaceWith(node);
    else if (old.nodeType !== Node.TEXT_NODE) update(old, node);
    else if (old.data !== node.data) old.data = node.data;
  });
  olds.slice(news.length).forEach((old) => old.remove());
}

// A press that began on one move must never end on another.
function identity({ nodeName, id, dataset }) {
  return [nodeName, id, dataset?.key, dataset?.move, dataset?.piece].join();
}

function update(old, element) {
  if (copiedFrom.has(old) && copiedFrom.get(old) === copiedFrom.get(element)) return;
  if (copiedFrom.has(element)) copiedFrom.set(old, copiedFrom.get(element));
  else copiedFrom.delete(old);
  for (const name of old.getAttributeNames()) if (!element.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of element.attributes) {
    if (old.getAttribute(name) === value) continue;
    // The page's security policy forbids setting a style as an attribute.
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  for (const name of Object.keys(handlers.get(old) ?? {})) old[name] = null;
  handlers.delete(old);
  if (handlers.has(element)) listen(old, handlers.get(element));
  patch(old, ...element.childNodes);
}

// The second half of a double click would land on the next decision.
export const once = (work) => (event) => {
  if (event.detail <= 1) work(event);
};
