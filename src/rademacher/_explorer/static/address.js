// A part's settings in its address, as in #/engine?n=6&class=intervals. Those at their defaults are left out.

import { fieldsOf, inUse, isAtDefault, valueOf, write } from "./forms.js";
import * as state from "./state.js";
import { forAddress, fromAddress, lengthOf } from "./vectors.js";

// What comes from a user's file, such as the name of a column, stays out of the browser's history.
const isShared = (input) => !input.closest("[data-private]");
const formsOf = (part) => [...state.sectionOf(part).querySelectorAll("form[id]")];
const keyOf = (input) => `${input.form.dataset.prefix ?? ""}${input.name}`;

function asText(input) {
  if (input.type === "checkbox") return "on";
  if (input.name === "vectors") return forAddress(input.form.elements);
  return String(valueOf(input));
}

/** Settings that describe a file go with its digest, so that wherever they are opened no other file takes them. */
export function addressOf(part) {
  const changed = formsOf(part).flatMap(inUse).filter((input) => isShared(input) && !isAtDefault(input));
  const settings = new URLSearchParams(changed.map((input) => [keyOf(input), asText(input)]));
  if (changed.some(state.isAboutFile) && state.file().id !== state.NO_FILE) settings.set("file", state.file().id);
  return `#/${part}${String(settings) && "?"}${settings}`;
}

/** The content that makes the field say that, or undefined if it cannot. */
function contentFor(input, text) {
  if (input.type === "checkbox") return text === "on" || undefined;
  if (input.type === "radio") return [...input.form.elements[input.name]].find(({ value }) => value === text)?.value;
  if (input.options) return [...input.options].find(({ value }) => value === text)?.value;
  if (input.name === "vectors") return fromAddress(text);
  if (input.type !== "range") return text;
  const trial = input.cloneNode();
  write(trial, Number(text));
  return valueOf(trial) === Number(text) ? Number(text) : undefined;
}

/** Without a digest the settings are for the file that is open, or else for the next one. */
function openTheirFile(left, inputs) {
  const describesFile = inputs.some((input) => state.isAboutFile(input) && left.has(keyOf(input)));
  if (/^[\da-f]+$/.test(left.get("file") ?? "")) {
    state.openFile(left.get("file"));
    left.delete("file");
  } else if (describesFile && !state.file().contents.bytes) state.openFile(state.NO_FILE);
}

/** Sets the part as the address says, on a new sheet, and gives the settings that it could not take. */
export function takeAddress(part, settings) {
  const left = new URLSearchParams(settings);
  const inputs = formsOf(part).flatMap(fieldsOf).filter(isShared);
  state.branch(part);
  if (part === "data") openTheirFile(left, inputs);
  // A file's own settings are on no sheet, so Back could not return them. They stay unless the address names them.
  state.setAll(inputs.filter((input) => !state.isAboutFile(input)).map((input) => [input]));
  // In the form's order, in which a choice comes before the fields that depend on it.
  for (const input of inputs) {
    const key = keyOf(input);
    const content = input.matches(":enabled") && left.has(key) ? contentFor(input, left.get(key)) : undefined;
    if (content === undefined) continue;
    state.set(input, content);
    left.delete(key);
    if (input.name === "vectors" && lengthOf(content)) state.set(input.form.elements.n, lengthOf(content));
  }
  return [...left].map(([key, text]) => `${key}=${text}`);
}
