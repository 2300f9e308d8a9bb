// A file that an option names. Its field holds a label, and its bytes follow the first file's in each run.

import { inUse } from "./forms.js";
import offer from "./offer.js";
import * as state from "./state.js";

const files = new Map(); // by label. Never stored, as they hold the rows

export async function chooseSecond({ files: [chosen], form, dataset }) {
  if (!chosen) return;
  if (chosen.size > offer.most_bytes) throw new Error(`${chosen.name} is too large. ${offer.too_large}`);
  const buffer = await chosen.arrayBuffer().catch(() => Promise.reject(new Error(`Cannot read ${chosen.name}.`)));
  // A mended file gets a new label, so that a result from the old one shows as outdated.
  const namesakes = [...files.values()].filter(({ name }) => name === chosen.name).length;
  const label = namesakes ? `${chosen.name} (${namesakes + 1})` : chosen.name;
  files.set(label, new File([buffer], chosen.name));
  state.set(inUse(form).find(({ name }) => name === dataset.fills), label);
}

/** The body of a run, and the settings that say what is in it. */
export function withSecondFile(first, form) {
  const list = inUse(form).find((input) => "second" in input.dataset && input.value);
  if (!list) return { body: first };
  const second = files.get(list.value);
  if (!second) throw Object.assign(new Error(`Choose ${list.value} again, as files do not last through a reload.`), { fields: [list.name] });
  return { body: new Blob([first, second]), about: { [list.name]: second.name, second_at: first.size } };
}
