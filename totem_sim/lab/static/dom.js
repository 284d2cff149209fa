// Making elements, and bringing the page up to date with them. Text never becomes markup.

const HANDLERS = ["onclick", "onchange", "oninput", "onpointerdown", "oncontextmenu", "onsubmit"];

export const byId = (id) => document.getElementById(id);
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

// Whether two pieces of JSON are equal, in whatever order their keys come.
export function same(one, other) {
  if (one === other || !one || !other || typeof one !== "object" || typeof other !== "object")
    return one === other;
  const keys = Object.keys(one);
  return keys.length === Object.keys(other).length && keys.every((key) => same(one[key], other[key]));
}

// h("p.note.small", {id: "x"}, "text", [more], isShown && child)
export function h(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (HANDLERS.includes(key)) element[key] = value;
    else if (key === "style") for (const entry of Object.entries(value)) element.style.setProperty(...entry);
    else if (key.startsWith("aria-") ? value != null : value != null && value !== false)
      element.setAttribute(key, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const button = (text, onclick, attributes = {}, kind = "") =>
  h(`button.${kind}`, { type: "button", onclick, ...attributes }, text);

// Buttons of which one is on. `choices` are [value, text].
export const segments = (label, choices, chosen, choose) =>
  h(
    "div.segments",
    { role: "group", "aria-label": label },
    choices.map(([value, text]) => button(text, () => choose(value), { "aria-pressed": value === chosen })),
  );

// `choices` are [value, text].
export const select = (choices, chosen, choose, attributes = {}) =>
  h(
    "select",
    { ...attributes, "data-value": chosen, onchange: (event) => choose(event.target.value) },
    choices.map(([value, text]) => h("option", { value, selected: String(value) === String(chosen) }, text)),
  );

export const fault = (message, id) => message && h("p.fault", { id, role: "alert" }, message);

// Elements are kept where they can be, so focus, scrolling and half-typed text survive.
export const show = (parent, ...children) => matchChildren(parent, h("div", {}, children));

function matchChildren(parent, model) {
  const wanted = [...model.childNodes];
  const ids = new Set(wanted.map((node) => node.id));
  for (const old of [...parent.children]) if (old.id && !ids.has(old.id)) old.remove();
  wanted.forEach((node, index) => {
    const old = parent.childNodes[index];
    if (old?.nodeName === node.nodeName && old.id === node.id) match(old, node);
    else if (old && !old.id && !node.id) old.replaceWith(node);
    else parent.insertBefore(node, old ?? null);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function match(old, node) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== node.data) old.data = node.data;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...node.getAttributeNames()])) {
    const value = node.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (name === "style")
      old.style.cssText = node.style.cssText; // the page's policy forbids the attribute
    else if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  for (const handler of HANDLERS) old[handler] = node[handler];
  matchChildren(old, node);
  if (old.nodeName === "SELECT" && old.value !== node.dataset.value) old.value = node.dataset.value;
  if (old.type === "checkbox") old.checked = node.checked;
  else if (old.nodeName === "INPUT" && old.type !== "file" && old.value !== node.value)
    old.value = node.value;
}
