// The settings of "Your data": what is on offer, which are set, and which a message names.

import { byId } from "./dom.js";
import { inUse, isAtDefault, toDefault } from "./forms.js";

export const form = byId("data");

export function offerChoices(offer) {
  for (const select of form.querySelectorAll("[data-offer]")) {
    select.append(...offer[select.dataset.offer].map((name) => new Option(name)));
  }
}

/** Until the list `isWhole`, a chosen name stays on it. */
export function offerColumns(names, { isWhole }) {
  for (const select of form.querySelectorAll("[data-columns]")) {
    const chosen = [...select.selectedOptions].map((option) => option.value).filter(Boolean);
    const offered = isWhole ? names : [...new Set([...names, ...chosen])];
    const options = offered.map((name) => new Option(name, name, false, chosen.includes(name)));
    select.replaceChildren(...(select.multiple ? [] : [new Option(select.dataset.columns, "")]), ...options);
    if (!select.multiple) select.value = offered.includes(chosen[0]) ? chosen[0] : "";
  }
}

function labelOf(input) {
  const label = input.closest("label");
  const words = label?.querySelector("span, code") ?? label ?? input.closest("fieldset").querySelector("legend");
  return words.firstChild.textContent.trim();
}

/** Clears all that was said about the last file, and gives the labels of what was in use. */
export function forgetSettings() {
  const isAboutFile = (input) => !input.closest("[data-keep]") && !isAtDefault(input);
  const labels = inUse(form).filter(isAboutFile).map(labelOf);
  [...form.querySelectorAll("[name]")].filter(isAboutFile).forEach(toDefault);
  return [...new Set(labels)];
}

/** So that no setting goes unseen in a closed group. */
export function countSettings() {
  const changed = inUse(form).filter((input) => !isAtDefault(input));
  for (const group of form.querySelectorAll("details")) {
    const count = changed.filter((input) => group.contains(input)).length;
    group.querySelector("summary b").textContent = count ? `${count} set` : "";
  }
}

/** Brings out the fields that an error names. */
export function pointAt(names) {
  for (const input of form.querySelectorAll("[name]")) {
    const isNamed = names.includes(input.name) && input.matches(":enabled");
    input.classList.toggle("named", isNamed);
    if (isNamed) input.closest("details")?.setAttribute("open", "");
  }
}
