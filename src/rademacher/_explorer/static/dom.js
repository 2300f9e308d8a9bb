// Elements are made from nodes and text, never from markup, so that a user's words stay words.

export const byId = (id) => document.getElementById(id);
export const grouped = (count) => count.toLocaleString("en", { maximumFractionDigits: 6 });
export const newSeed = () => crypto.getRandomValues(new Uint32Array(1))[0];

export const COLOURS = { blue: "#0072B2", grey: "#999999", vermilion: "#D55E00", green: "#009E73", orange: "#E69F00" };

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

export const element = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const shape = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const kind = (name) => element("span", { class: `kind ${name}` }, name);
export const swatch = (colour) => element("span", { class: "swatch", style: `--colour: ${colour}` });

/** Each side of the equals sign stays on one line, if it can. */
function formula(text) {
  const sides = text.split(/ (?== )/).flatMap((side) => [element("span", {}, side), " "]);
  return element("div", { class: "formula" }, ...sides);
}

export function number(shown, colour) {
  return element(
    "div",
    { class: "number", "data-label": shown.label },
    element("span", { class: "label" }, colour ? swatch(colour) : "", shown.label),
    element("span", { class: "value" }, shown.text),
    kind(shown.kind),
    element("small", {}, shown.how),
    shown.formula ? formula(shown.formula) : "",
  );
}

/** For a small screen, on which the number itself is far from the slider that moves it. */
export const brief = (shown) => [shown.label, element("b", {}, shown.text), kind(shown.kind)];

/** One element a vector, striped by a gradient, since a table can hold 20,000 signs. */
export function signs(vector, role = "") {
  const stripes = [...vector].map(
    (sign, at) => `var(--${sign === "+" ? "plus" : "minus"}) 0 ${((100 * (at + 1)) / vector.length).toFixed(1)}%`,
  );
  const style = `background: linear-gradient(90deg, ${stripes})`;
  return element("span", { class: `signs ${role}`, style }, vector.replaceAll("-", "−"));
}

export function fillList(list, lines) {
  list.replaceChildren(...lines.map((line) => element("li", {}, line)));
}

export function fillTable(table, head, rows) {
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  table.tHead.replaceChildren(row("th", head));
  table.tBodies[0].replaceChildren(...rows.map((cells) => row("td", cells)));
}
