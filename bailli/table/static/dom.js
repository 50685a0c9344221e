// Elements are only ever made here, and a string only ever becomes a text node: nothing is read as markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === false) continue;
    if (name === "style") {
      for (const [property, setting] of Object.entries(value)) element.style.setProperty(property, setting ?? "");
    } else if (name.startsWith("on")) {
      element.addEventListener(name.slice(2), value);
    } else {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

// `h("div.a.b", {title: "t"}, child, …)`
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = filled(document.createElement(tag), attributes, children);
  element.classList.add(...classes);
  return element;
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function dialog(title, ...children) {
  const close = h("button.close", { "aria-label": "Close", onclick: () => box.close() }, "✕");
  const box = h("dialog", { "aria-label": title, onclose: () => box.remove() }, h("h2", {}, title), children, close);
  document.body.append(box);
  box.showModal();
  return box;
}
