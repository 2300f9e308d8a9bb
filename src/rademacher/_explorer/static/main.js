// Shows the part that the address names, starts each on its first visit, and keeps the address up to date.

import { addressOf, takeAddress } from "./address.js";
import * as calculator from "./calculator.js";
import * as data from "./data.js";
import { byId } from "./dom.js";
import { acceptDrops } from "./drops.js";
import * as engine from "./engine.js";
import * as flexibility from "./flexibility.js";
import { prepare } from "./forms.js";
import * as state from "./state.js";

// Each `start` gives the function that brings its part up to date with its forms.
const PARTS = { engine, flexibility, calculator, data };
const PAUSE_MILLISECONDS = 200; // a browser refuses addresses that come as fast as a slider moves
const started = new Map();
const linkTo = (part) => document.querySelector(`nav [data-part=${part}]`);
const entryOf = (part) => ({ sheet: state.sheetOf(part) });

let shown; // none while the page is following the history
let pause;

function writeAddress() {
  clearTimeout(pause);
  if (!shown) return;
  const [entry, hash] = [entryOf(shown), addressOf(shown)];
  linkTo(shown).hash = hash;
  const isHere = () => history.state?.sheet === entry.sheet;
  if (!isHere()) history.pushState(entry, "", hash);
  else pause = setTimeout(() => isHere() && history.replaceState(entry, "", hash), PAUSE_MILLISECONDS);
}

function show(part, { hasChanged = false, unused = [] } = {}) {
  shown = part;
  for (const each of Object.keys(PARTS)) {
    state.sectionOf(each).hidden = each !== part;
    linkTo(each).ariaCurrent = each === part ? "page" : null;
    linkTo(each).hash = addressOf(each);
  }
  byId("address-error").textContent = unused.length
    ? `This part cannot take these settings of the address, and left them out: ${unused.join(", ")}.`
    : "";
  const isFirstVisit = !started.has(part);
  if (isFirstVisit) started.set(part, PARTS[part].start());
  if (isFirstVisit || hasChanged) started.get(part)();
  writeAddress();
}

/** An entry that the page made names its sheet, and its address may be out of date. Any other address is read. */
function followHistory() {
  const [, named, settings = ""] = location.hash.match(/^#\/(\w+)(?:\?(.*))?$/) ?? [];
  const part = Object.hasOwn(PARTS, named) ? named : "engine";
  const before = state.sheetOf(part);
  let unused;
  shown = null;
  if (state.hasSheet(history.state?.sheet)) state.turnTo(part, history.state.sheet);
  else if (part === named && settings && location.hash !== addressOf(part)) unused = takeAddress(part, settings);
  history.replaceState(entryOf(part), "", addressOf(part));
  show(part, { hasChanged: state.sheetOf(part) !== before, unused });
}

for (const form of document.forms) prepare(form);
state.fill(document);
state.onChange(writeAddress);
for (const part of Object.keys(PARTS)) {
  linkTo(part).addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return; // for another tab
    event.preventDefault();
    show(part);
  });
}
addEventListener("popstate", followHistory);
acceptDrops((files) => {
  show("data");
  data.choose(files);
});
followHistory();
