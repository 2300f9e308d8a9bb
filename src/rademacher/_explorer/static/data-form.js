// The form of "Your data": its file, the columns on offer, and which settings are in use.

import { byId, element } from "./dom.js";
import { contentOf, inUse, isAtDefault, valueOf, write } from "./forms.js";
import * as state from "./state.js";

export const form = byId("data");
const drop = byId("drop");
const [INVITATION, FORMATS] = ["b", "small"].map((tag) => drop.querySelector(tag).textContent);

const radioOf = (question) => form.querySelector(`[name=question][value=${question}]`);
export const titleOf = (question) => radioOf(question).nextSibling.textContent;

function labelOf(input) {
  const label = input.closest("label");
  const words = label?.querySelector("span, code") ?? label ?? input.closest("fieldset").querySelector("legend");
  return words.firstChild.textContent.trim();
}

function described(input) {
  if (input.type === "checkbox" || input.closest("#cover")) return labelOf(input); // remarks can be long
  const values = input.options ? [...input.selectedOptions].map(({ text }) => text) : [valueOf(input)].flat();
  return `${labelOf(input)}: ${values.join(", ")}`;
}

const changedFields = () => inUse(form).filter((input) => input.name !== "question" && !isAtDefault(input));

/** Every setting that a run would use, other than the defaults. */
export const settingsInWords = () => changedFields().map(described).join("; ");

/** So that no setting goes unseen, in a closed group or off the screen. */
export function showSettings() {
  const changed = changedFields();
  for (const group of form.querySelectorAll("details")) {
    const count = changed.filter((input) => group.contains(input)).length;
    group.querySelector("summary b").textContent = count ? `${count} set` : "";
  }
  byId("in-use").textContent = changed.length ? `With ${settingsInWords()}` : "";
}

let offered;

export function offerColumns(id, names) {
  const listing = JSON.stringify([id, names]);
  if (listing === offered) return; // or a list that is open would close
  offered = listing;
  for (const list of form.querySelectorAll("[data-columns]")) {
    const chosen = contentOf(list);
    const none = list.multiple ? [] : [new Option(list.dataset.columns, "")];
    list.replaceChildren(...none, ...names.map((name) => new Option(name, name)));
    write(list, chosen);
  }
}

let listed;

function listEarlierFiles(goBackTo) {
  const earlier = state.earlierFiles();
  const listing = String(earlier.map(({ id }) => id));
  if (listing === listed) return; // or a button would vanish under a click
  listed = listing;
  byId("earlier").hidden = !earlier.length;
  byId("earlier").lastChild.replaceChildren(
    ...earlier.map(({ id, name }) => element("button", { type: "button", click: () => goBackTo(id) }, name)),
  );
}

export function showFile({ id, name, contents }, goBackTo) {
  drop.querySelector("b").textContent = name ?? INVITATION;
  drop.querySelector("small").textContent = name && !contents.bytes ? "Choose it again to run it, or choose another" : FORMATS;
  const cleared = new Set(name ? state.leftBehind().map(([input]) => labelOf(input)) : []);
  const said = cleared.size ? `Cleared for this file: ${[...cleared].join("; ")}.` : "";
  if (said !== byId("cleared").textContent) byId("cleared").textContent = said;
  byId("left-behind").hidden = !said;
  listEarlierFiles(goBackTo);
  for (const radio of form.elements.question) {
    if (state.resultOf(id, radio.value)) radio.parentNode.dataset.note = "has a result";
    else delete radio.parentNode.dataset.note;
  }
}
