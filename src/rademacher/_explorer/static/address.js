// A part's settings in its address, as in #/engine?n=6&class=intervals. Those at their defaults are left out.

import { arrange, inUse, isAtDefault, slideTo, toDefault, valueOf } from "./forms.js";
import { forAddress, fromAddress } from "./vectors.js";

// What comes from a user's file, such as the name of a column, stays out of the browser's history.
const isShared = (input) => !input.closest("[data-private]");
const formsOf = (section) => [...section.querySelectorAll("form[id]")];
const keyOf = (input) => `${input.form.dataset.prefix ?? ""}${input.name}`;

function asText(input) {
  if (input.type === "checkbox") return "on";
  if (input.name === "vectors") return forAddress(input.value);
  return String(valueOf(input));
}

export function settingsOf(section) {
  const changed = formsOf(section).flatMap(inUse).filter((input) => isShared(input) && !isAtDefault(input));
  return String(new URLSearchParams(changed.map((input) => [keyOf(input), asText(input)])));
}

/** Whether the control can take it. */
function set(input, text) {
  if (input.type === "checkbox") return (input.checked = text === "on");
  if (input.type === "radio") return input.value === text && (input.checked = true);
  if (input.type === "range") slideTo(input, Number(text));
  else input.value = input.name === "vectors" ? fromAddress(text) : text;
  const fits = input.type === "range" ? valueOf(input) === Number(text) : !input.options || input.value === text;
  if (!fits) toDefault(input);
  return fits;
}

/** Sets the part as the address says, and gives the settings that it could not take. */
export function restore(section, settings) {
  const left = new URLSearchParams(settings);
  for (const form of formsOf(section)) {
    const inputs = [...form.querySelectorAll("[name]")].filter(isShared);
    inputs.forEach(toDefault);
    arrange(form);
    for (const input of inputs) {
      const key = keyOf(input);
      if (input.matches(":enabled") && left.has(key) && set(input, left.get(key))) left.delete(key);
      arrange(form); // a choice comes before the fields that depend on it
    }
  }
  return [...left].map(([key, text]) => `${key}=${text}`);
}
