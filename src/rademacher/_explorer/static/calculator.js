// Part 3: the bound's terms, and the linear class's law.

import { axisAround, chart } from "./chart.js";
import { COLOURS, byId, element, fillList, number } from "./dom.js";
import { values } from "./forms.js";
import { start as startPractice } from "./practice.js";
import { live } from "./server.js";

const TERM_COLOURS = [COLOURS.blue, COLOURS.grey, COLOURS.orange];

function drawBound({ terms, total, vacuous, rows, notes, assumptions }) {
  byId("terms-bar").firstChild.replaceChildren(
    ...terms.map((term, index) => element("span", { style: `width: ${100 * term.value}%; --colour: ${TERM_COLOURS[index]}` })),
  );
  byId("terms").replaceChildren(...terms.map((term, index) => number(term, TERM_COLOURS[index])), number(total));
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
  byId("law-numbers").replaceChildren(...numbers.map((shown, index) => number(shown, colours[index])));
}

function follow(form, name, draw) {
  const refresh = live(form, name, () => values(form), draw);
  form.addEventListener("input", refresh);
  refresh();
}

export function start() {
  follow(byId("calculator"), "bound", drawBound);
  follow(byId("law"), "law", drawLaw);
  startPractice();
}
