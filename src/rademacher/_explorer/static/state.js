// The one owner of all that is typed, chosen or computed. The forms, the address and the results only show it.
//
// A setting has one home. If it describes a file, that is the file's record, so no other file can come by it.
// Otherwise it is its part's sheet. An entry of the browser's history holds no settings, only the name of a
// sheet. Whatever would overwrite a sheet starts a new one, so Back undoes it.

import { arrange, contentOf, fieldsOf, isAtDefault, write } from "./forms.js";
import { recall, store } from "./storage.js";

export const NO_FILE = ""; // its record holds what was set before a file came, for the next one to take

const kept = recall("settings") ?? {
  sheets: {},
  current: {}, // each part's sheet
  files: { [NO_FILE]: { values: {} } },
  file: NO_FILE,
  previous: NO_FILE,
};
const results = new Map();
const contents = new Map(); // never stored, as they hold the file and its rows
const listeners = [];

export const sectionOf = (part) => document.getElementById(`part-${part}`);
const partOf = (input) => input.closest("section").id.replace("part-", "");
const groupOf = (input) => input.closest("[data-when]")?.dataset.when ?? input.form.id;
const keyOf = (input) => `${groupOf(input)}: ${input.name}`; // two questions each have a "scoring"

export const isAboutFile = (input) => input.form.id === "data" && !input.closest("[data-keep]");
const homeOf = (input) => (isAboutFile(input) ? kept.files[kept.file].values : kept.sheets[sheetOf(partOf(input))]);

export const onChange = (listener) => listeners.push(listener);

function changed() {
  store("settings", kept);
  listeners.forEach((listener) => listener());
}

// Settings

function record(field) {
  const input = field.type === "radio" ? field.form.querySelector(`[name=${field.name}]:checked`) : field;
  if (isAtDefault(input)) delete homeOf(input)[keyOf(input)];
  else homeOf(input)[keyOf(input)] = contentOf(input);
}

/** Each entry is a field and its new content. Without one, the field goes to its default. */
export function setAll(entries) {
  for (const [input, content] of entries) {
    write(input, content);
    record(input);
    arrange(input.form);
  }
  changed();
}

export const set = (input, content) => setAll([[input, content]]);

/** Makes the fields under that element show what is kept. */
export function fill(scope) {
  for (const input of fieldsOf(scope)) write(input, homeOf(input)[keyOf(input)]);
  scope.querySelectorAll("form").forEach(arrange);
}

// While the event is on its way down, so that every part's own listeners find the state up to date.
addEventListener("input", ({ target }) => {
  if (!target.name) return;
  record(target);
  arrange(target.form);
  changed();
}, { capture: true });

// Sheets

export const sheetOf = (part) => kept.current[part] ?? addSheet(part, {});
export const hasSheet = (sheet) => Object.hasOwn(kept.sheets, sheet);

function addSheet(part, values) {
  const sheet = crypto.randomUUID();
  kept.sheets[sheet] = values;
  return (kept.current[part] = sheet);
}

/** Changes from here on go to a copy, and Back returns to the part as it is now. */
export function branch(part) {
  addSheet(part, { ...kept.sheets[sheetOf(part)] });
}

export function turnTo(part, sheet) {
  kept.current[part] = sheet;
  fill(sectionOf(part));
  changed();
}

// Files, each known by a digest of its name and bytes

/** Its `name` is unknown if only an address has spoken of it. Its `contents` last until a reload. */
export function file(id = kept.file) {
  if (!contents.has(id)) contents.set(id, { bytes: null, columns: [], byQuestion: {} });
  return { id, name: kept.files[id].label, contents: contents.get(id) };
}

export function openFile(id, bytes) {
  const waiting = kept.files[NO_FILE].values;
  const opened = (kept.files[id] ??= { values: {} });
  if (bytes) {
    const namesakes = Object.values(kept.files).filter(({ name }) => name === bytes.name).length;
    opened.label ??= namesakes ? `${bytes.name} (${namesakes + 1})` : bytes.name;
    opened.name = bytes.name;
    Object.assign(file(id).contents, { bytes, byQuestion: {} });
  }
  Object.assign(opened.values, waiting);
  kept.files[NO_FILE].values = {};
  if (kept.file !== NO_FILE) kept.previous = kept.file;
  kept.file = id;
  fill(sectionOf("data"));
  changed();
}

/** The other files that something was set or computed for. */
export const earlierFiles = () =>
  Object.entries(kept.files)
    .filter(([id, { name, values, isAnswered }]) => id !== kept.file && name && (isAnswered || Object.keys(values).length))
    .map(([id]) => file(id));

/** What was set for the previous file and is not for this one, as entries for `setAll`. */
export function leftBehind() {
  const { values } = kept.files[kept.previous];
  const isLeft = (input) => isAboutFile(input) && isAtDefault(input) && keyOf(input) in values;
  return fieldsOf(sectionOf("data")).filter(isLeft).map((input) => [input, values[keyOf(input)]]);
}

// Results: the latest of each question on each file

export function resultOf(id, question) {
  const key = `result: ${id} ${question}`;
  if (!results.has(key)) results.set(key, recall(key));
  return results.get(key);
}

/** `saved` is the part of it that may be stored. */
export function keepResult(id, question, result, saved) {
  const key = `result: ${id} ${question}`;
  results.set(key, result);
  store(key, saved);
  kept.files[id].isAnswered = true;
  changed();
}
