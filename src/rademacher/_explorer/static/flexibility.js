// Part 2: two boundaries side by side, and the curves that the slider traces.

import { chart } from "./chart.js";
import { COLOURS, brief, byId, newSeed, number } from "./dom.js";
import { values } from "./forms.js";
import { drawPlane } from "./plane.js";
import { ask, live } from "./server.js";
import * as state from "./state.js";

const form = byId("flexibility");
const LEVELS = Array.from({ length: Number(form.elements.level.max) }, (_, index) => index + 1);
const LINE_COLOURS = [COLOURS.blue, COLOURS.vermilion, COLOURS.grey];
const IDLE_MILLISECONDS = 400;

let curves = { setting: null, byLevel: new Map() };
let idle;

function drawCurves(cursor) {
  const known = LEVELS.filter((level) => curves.byLevel.has(level));
  chart(byId("curves"), {
    title: "Training error, held-out error and noise fit against flexibility",
    x: { domain: [1, LEVELS.length], ticks: LEVELS, label: "flexibility" },
    y: { domain: [0, 1], ticks: [0, 0.25, 0.5, 0.75, 1] },
    cursor,
    series: curves.byLevel.get(cursor).map((_, index) => ({
      colour: LINE_COLOURS[index],
      points: known.map((level) => [level, curves.byLevel.get(level)[index].value]),
    })),
  });
}

/** The other levels are fetched one at a time while the sliders rest, so that they never hold one up for long. */
async function completeCurves(asked) {
  const turn = idle;
  const overtaken = () => turn !== idle || form.ariaBusy === "true";
  for (const level of LEVELS.filter((level) => !curves.byLevel.has(level))) {
    const answer = !overtaken() && (await ask("flexibility", { ...asked, level, numbers_only: true }).catch(() => null));
    if (!answer || overtaken()) return;
    curves.byLevel.set(level, answer.numbers);
    drawCurves(asked.level);
  }
}

function draw(answer, asked) {
  byId("setting").textContent = answer.setting;
  drawPlane(byId("real"), answer.points, answer.real, [COLOURS.orange, COLOURS.blue]);
  drawPlane(byId("coins"), answer.points, answer.coins, ["#DDDDDD", "#555555"]);
  byId("flexibility-numbers").replaceChildren(...answer.numbers.map((shown, index) => number(shown, LINE_COLOURS[index])));
  form.querySelector(".readout").replaceChildren(...brief(answer.numbers.at(-1)));
  const setting = JSON.stringify({ ...asked, level: null });
  if (setting !== curves.setting) curves = { setting, byLevel: new Map() };
  curves.byLevel.set(answer.level, answer.numbers);
  drawCurves(answer.level);
  clearTimeout(idle);
  idle = setTimeout(completeCurves, IDLE_MILLISECONDS, asked);
}

export function start() {
  const refresh = live(form, "flexibility", () => values(form), draw);
  form.addEventListener("input", refresh);
  byId("flip-again").addEventListener("click", () => {
    state.set(form.elements.seed, newSeed());
    refresh();
  });
  return refresh;
}
