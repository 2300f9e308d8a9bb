// Reading and writing forms, and keeping each slider's caption in step with it. Only state.js writes a setting.

import { grouped } from "./dom.js";

const stops = (slider) => slider.dataset.stops?.split(" ").map(Number);

export function valueOf(input) {
  if (input.type === "checkbox") return input.checked;
  if (input.type === "range") return stops(input)?.[input.valueAsNumber] ?? input.valueAsNumber;
  if (input.type === "textarea") return input.value.split("\n").filter((line) => line.trim());
  if (input.multiple) return [...input.selectedOptions].map((option) => option.value);
  return input.inputMode ? input.value.trim() : input.value; // the server reads typed numbers
}

/** What is kept of a field: its value, or its text just as it was typed. */
export const contentOf = (input) => (["text", "textarea"].includes(input.type) ? input.value : valueOf(input));

/** Of a group of radio buttons, the chosen one. */
export const fieldsOf = (scope) =>
  [...scope.querySelectorAll("form [name]")].filter((input) => input.type !== "radio" || input.checked);

export const inUse = (form) => fieldsOf(form).filter((input) => input.matches(":enabled"));

export const values = (form) => Object.fromEntries(inUse(form).map((input) => [input.name, valueOf(input)]));

export function isAtDefault(input) {
  if (input.type === "checkbox" || input.type === "radio") return input.checked === input.defaultChecked;
  if (input.options) return input.selectedIndex < (input.multiple ? 0 : 1);
  return input.value === input.defaultValue;
}

/** Without any content, to its default. A slider goes as near as it can. */
export function write(input, content) {
  if (input.type === "checkbox") input.checked = content ?? input.defaultChecked;
  else if (input.options) select(input, [content ?? []].flat());
  else if (input.type === "range") slide(input, content);
  else if (input.type !== "radio") input.value = content ?? input.defaultValue;
  else for (const radio of input.form.elements[input.name]) radio.checked = content ? radio.value === content : radio.defaultChecked;
}

function select(list, chosen) {
  // A column stays chosen though the file is not at hand, or is being read in another way.
  const missing = chosen.filter((name) => ![...list.options].some(({ value }) => value === name));
  list.append(...missing.map((name) => new Option(name, name)));
  list.selectedIndex = list.multiple ? -1 : 0;
  for (const option of list.options) if (chosen.includes(option.value)) option.selected = true;
}

function slide(slider, value) {
  slider.value = value === undefined ? slider.defaultValue : (stops(slider)?.findLastIndex((stop) => stop <= value) ?? value);
  caption(slider);
}

function caption(slider) {
  const value = valueOf(slider);
  const text = "percent" in slider.dataset ? value.toLocaleString("en", { style: "percent" }) : grouped(value);
  slider.setAttribute("aria-valuetext", text);
  slider.closest("label")?.querySelector("output:not([data-from-server])")?.replaceChildren(text);
}

/** A group marked data-when="question audit shuffle" is in use only while `question` is one of those. */
export function arrange(form) {
  for (const group of form.querySelectorAll("[data-when]")) {
    const [name, ...choices] = group.dataset.when.split(" ");
    group.hidden = group.disabled = !choices.includes(form.elements[name].value);
  }
}

/** Outlines the fields that an error names, and no others. */
export function outline(form, names) {
  for (const input of form.querySelectorAll("[name]")) {
    const isNamed = names.includes(input.name) && input.matches(":enabled");
    if (isNamed && !input.classList.contains("named")) input.closest("details")?.setAttribute("open", "");
    input.classList.toggle("named", isNamed);
    input.ariaInvalid = isNamed ? "true" : null;
  }
}

export function prepare(form) {
  form.autocomplete = "off";
  form.addEventListener("submit", (event) => event.preventDefault());
  for (const slider of form.querySelectorAll("[type=range]")) {
    if (stops(slider)) slider.max = stops(slider).length - 1;
    // Or the label would name the <output>, which comes first.
    slider.ariaLabel ??= slider.closest("label").firstChild.textContent.trim();
    slider.addEventListener("input", () => caption(slider));
    caption(slider);
  }
}
