// Shows the part that the address names, with its settings, and starts each on its first visit.

import { restore, settingsOf } from "./address.js";
import * as calculator from "./calculator.js";
import * as data from "./data.js";
import { byId } from "./dom.js";
import { acceptDrops } from "./drops.js";
import * as engine from "./engine.js";
import * as flexibility from "./flexibility.js";
import { prepare } from "./forms.js";

// Each `start` gives the function that brings its part up to date with its forms.
const PARTS = { engine, flexibility, calculator, data };
const PAUSE_MILLISECONDS = 200; // a browser refuses addresses that come as fast as a slider moves
const started = new Map();
const sectionOf = (part) => byId(`part-${part}`);
const linkTo = (part) => document.querySelector(`nav [data-part=${part}]`);

function inAddress() {
  const [, part, settings = ""] = location.hash.match(/^#\/(\w+)(?:\?(.*))?$/) ?? [];
  return Object.hasOwn(PARTS, part) ? { part, settings } : { part: "engine", settings: "" };
}

let pause;

function remember(part) {
  const settings = settingsOf(sectionOf(part));
  const link = linkTo(part);
  link.hash = `#/${part}${settings && "?"}${settings}`;
  if (sectionOf(part).hidden) return;
  clearTimeout(pause);
  const from = location.hash;
  pause = setTimeout(() => location.hash === from && history.replaceState(null, "", link.hash), PAUSE_MILLISECONDS);
}

function start(part) {
  // Buttons change settings too, and a part says "settled" when it has changed some itself.
  for (const event of ["input", "change", "click", "submit", "settled"]) {
    sectionOf(part).addEventListener(event, () => remember(part));
  }
  return PARTS[part].start();
}

async function show() {
  const { part, settings } = inAddress();
  for (const each of Object.keys(PARTS)) {
    sectionOf(each).hidden = each !== part;
    linkTo(each).ariaCurrent = each === part ? "page" : null;
  }
  byId("address-error").textContent = "";
  const isFirstVisit = !started.has(part);
  if (isFirstVisit) started.set(part, start(part));
  else if (settings === settingsOf(sectionOf(part))) return;
  const update = await started.get(part);
  // A bare address leaves alone whatever was set while the part was starting.
  const unused = settings || !isFirstVisit ? restore(sectionOf(part), settings) : [];
  if (unused.length) {
    byId("address-error").textContent = `This part cannot take these settings of the address, and left them out: ${unused.join(", ")}.`;
  }
  update();
  remember(part);
}

[...document.forms].forEach(prepare);
addEventListener("hashchange", show);
acceptDrops(async (files) => {
  if (sectionOf("data").hidden) {
    history.pushState(null, "", linkTo("data").hash);
    await show();
  }
  data.choose(files);
});
show();
