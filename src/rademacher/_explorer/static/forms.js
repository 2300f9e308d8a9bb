// Reading forms, and keeping each slider's caption in step with it.

import { grouped } from "./dom.js";

const stops = (slider) => slider.dataset.stops?.split(" ").map(Number);

function valueOf(input) {
  if (input.type === "checkbox") return input.checked;
  if (input.type === "range") return stops(input)?.[input.valueAsNumber] ?? input.valueAsNumber;
  if (input.type === "number") return input.value === "" ? null : input.valueAsNumber;
  if (input.type === "textarea") return input.value.split("\n").filter((line) => line.trim());
  return input.value;
}

export function values(form) {
  const inputs = [...form.querySelectorAll("[name]:enabled")].filter((input) => input.type !== "radio" || input.checked);
  return Object.fromEntries(inputs.map((input) => [input.name, valueOf(input)]));
}

function caption(slider) {
  const value = valueOf(slider);
  const text = "percent" in slider.dataset ? value.toLocaleString("en", { style: "percent" }) : grouped(value);
  slider.setAttribute("aria-valuetext", text);
  slider.closest("label")?.querySelector("output:not([data-from-server])")?.replaceChildren(text);
}

function tie(slider, box) {
  const follow = () => {
    const at = stops(slider)?.findLastIndex((stop) => stop <= box.valueAsNumber);
    if (box.value !== "") slider.value = at ?? box.value;
    caption(slider);
  };
  slider.addEventListener("input", () => (box.value = valueOf(slider)));
  box.addEventListener("input", follow);
  follow();
}

export function prepare(form) {
  form.autocomplete = "off";
  form.addEventListener("submit", (event) => event.preventDefault());
  for (const slider of form.querySelectorAll("[type=range]")) {
    if (stops(slider)) slider.max = stops(slider).length - 1;
    // Or the label would name the <output>, which comes first.
    slider.ariaLabel ??= slider.closest("label").firstChild.textContent.trim();
    slider.addEventListener("input", () => caption(slider));
    if (slider.dataset.for) tie(slider, form.elements[slider.dataset.for]);
    caption(slider);
  }
}
