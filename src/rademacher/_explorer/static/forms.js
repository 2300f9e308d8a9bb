// Reading and setting forms, and keeping each slider's caption in step with it.

import { grouped } from "./dom.js";

const stops = (slider) => slider.dataset.stops?.split(" ").map(Number);

export function valueOf(input) {
  if (input.type === "checkbox") return input.checked;
  if (input.type === "range") return stops(input)?.[input.valueAsNumber] ?? input.valueAsNumber;
  if (input.type === "textarea") return input.value.split("\n").filter((line) => line.trim());
  if (input.multiple) return [...input.selectedOptions].map((option) => option.value);
  return input.inputMode ? input.value.trim() : input.value; // the server reads typed numbers
}

/** The controls that have a say: those in use, and of a group of radio buttons the chosen one. */
export const inUse = (form) =>
  [...form.querySelectorAll("[name]:enabled")].filter((input) => input.type !== "radio" || input.checked);

export const values = (form) => Object.fromEntries(inUse(form).map((input) => [input.name, valueOf(input)]));

export function isAtDefault(input) {
  if (input.type === "checkbox" || input.type === "radio") return input.checked === input.defaultChecked;
  if (input.options) return input.selectedIndex < (input.multiple ? 0 : 1);
  return input.value === input.defaultValue;
}

export function toDefault(input) {
  if (input.type === "checkbox" || input.type === "radio") input.checked = input.defaultChecked;
  else if (input.options) input.selectedIndex = input.multiple ? -1 : 0;
  else input.value = input.defaultValue;
  if (input.type === "range") caption(input);
}

function caption(slider) {
  const value = valueOf(slider);
  const text = "percent" in slider.dataset ? value.toLocaleString("en", { style: "percent" }) : grouped(value);
  slider.setAttribute("aria-valuetext", text);
  slider.closest("label")?.querySelector("output:not([data-from-server])")?.replaceChildren(text);
}

/** To that value, or as near as the slider goes. */
export function slideTo(slider, value) {
  slider.value = stops(slider)?.findLastIndex((stop) => stop <= value) ?? value;
  caption(slider);
}

/** A group marked data-when="question audit shuffle" is in use only while `question` is one of those. */
export function arrange(form) {
  for (const group of form.querySelectorAll("[data-when]")) {
    const [name, ...choices] = group.dataset.when.split(" ");
    group.hidden = group.disabled = !choices.includes(form.elements[name].value);
  }
}

export function prepare(form) {
  form.autocomplete = "off";
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => arrange(form));
  arrange(form);
  for (const slider of form.querySelectorAll("[type=range]")) {
    if (stops(slider)) slider.max = stops(slider).length - 1;
    // Or the label would name the <output>, which comes first.
    slider.ariaLabel ??= slider.closest("label").firstChild.textContent.trim();
    slider.addEventListener("input", () => {
      caption(slider);
      if (slider.dataset.for) form.elements[slider.dataset.for].value = valueOf(slider);
    });
    caption(slider);
  }
}
