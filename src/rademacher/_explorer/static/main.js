// Shows the part that the address names, and starts each on its first visit.

import { start as calculator } from "./calculator.js";
import { start as data } from "./data.js";
import { byId } from "./dom.js";
import { start as engine } from "./engine.js";
import { start as flexibility } from "./flexibility.js";
import { prepare } from "./forms.js";

const unstarted = new Map(Object.entries({ engine, flexibility, calculator, data }));
const PARTS = [...unstarted.keys()];

function show() {
  const shown = PARTS.find((part) => location.hash === `#/${part}`) ?? PARTS[0];
  for (const part of PARTS) {
    byId(`part-${part}`).hidden = part !== shown;
    document.querySelector(`nav [href="#/${part}"]`).ariaCurrent = part === shown ? "page" : null;
  }
  unstarted.get(shown)?.();
  unstarted.delete(shown);
}

[...document.forms].forEach(prepare);
addEventListener("hashchange", show);
show();
