// Part 3: the bound's terms, and the linear class's law.

import { axisAround, chart } from "./chart.js";
import { COLOURS, brief, byId, element, fillList, number } from "./dom.js";
import { valueOf, values, write } from "./forms.js";
import { start as startPractice } from "./practice.js";
import { live } from "./server.js";
import * as state from "./state.js";

const TERM_COLOURS = [COLOURS.blue, COLOURS.grey, COLOURS.orange];

/** The sliders follow the boxes as the server read them, unless a box has changed since. */
function moveSliders(read, asked) {
  const form = byId("calculator");
  const now = values(form);
  for (const slider of form.querySelectorAll("[data-for]")) {
    const name = slider.dataset.for;
    if (now[name] === asked[name]) write(slider, read[name]);
  }
}

function drawBound({ read, terms, total, vacuous, rows, notes, assumptions }, asked) {
  moveSliders(read, asked);
  byId("terms-bar").firstChild.replaceChildren(
    ...terms.map((term, index) => element("span", { style: `width: ${100 * term.value}%; --colour: ${TERM_COLOURS[index]}` })),
  );
  byId("terms").replaceChildren(...terms.map((term, index) => number(term, TERM_COLOURS[index])), number(total));
  byId("calculator").querySelector(".readout").replaceChildren(...brief(total));
  byId("terms").classList.toggle("vacuous", vacuous);
  byId("rows-needed").replaceChildren(...rows.map((shown) => number(shown)));
  fillList(byId("calculator-notes"), [...notes, `Assumes: ${assumptions.join(" ")}`]);
}

function drawLaw({ sizes, lines, numbers }, asked) {
  const colours = [COLOURS.green, COLOURS.grey];
  chart(byId("law-chart"), {
    title: "The linear class's complexity and its ceiling against the number of rows",
    x: { domain: [sizes[0], sizes.at(-1)], log: true, ticks: [20, 200, 2000, 20000], label: "rows, n" },
    y: axisAround([0, 1, ...lines.flat()]),
    cursor: asked.n,
    series: lines.map((line, index) => ({
      colour: colours[index],
      points: sizes.map((n, at) => [n, line[at]]),
    })),
  });
  byId("law").querySelector(".readout").replaceChildren(...brief(numbers[0]));
  byId("law-numbers").replaceChildren(...numbers.map((shown, index) => number(shown, colours[index])));
}

function follow(form, name, draw) {
  const refresh = live(form, name, () => values(form), draw);
  form.addEventListener("input", refresh);
  return refresh;
}

export function start() {
  for (const slider of byId("calculator").querySelectorAll("[data-for]")) {
    slider.addEventListener("input", () => state.set(slider.form.elements[slider.dataset.for], valueOf(slider)));
  }
  const updates = [follow(byId("calculator"), "bound", drawBound), follow(byId("law"), "law", drawLaw), startPractice()];
  return () => updates.forEach((update) => update());
}
