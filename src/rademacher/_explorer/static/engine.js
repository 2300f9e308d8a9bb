// Part 1: the flow from sample and signs to R, and the witness.

import { axisAround, chart } from "./chart.js";
import { COLOURS, byId, element, fillList, fillTable, grouped, kind, newSeed, number, shape, signs } from "./dom.js";
import { values } from "./forms.js";
import { ownVectors } from "./own.js";
import { ask, live } from "./server.js";
import * as state from "./state.js";
import { vectorsInUse } from "./vectors.js";

const form = byId("engine");
const SHOWN_IN_FLOW = 5;
const ROWS_AT_FIRST = 32;
const counted = (count, one, many) => `${grouped(count)} ${count === 1 ? one : many}`;

function firstFew(box, items, draw, count = items.length) {
  const more = count - SHOWN_IN_FLOW;
  box.replaceChildren(...items.slice(0, SHOWN_IN_FLOW).map(draw), more > 0 ? element("small", {}, `and ${grouped(more)} more`) : "");
}

/** The rows that R is the mean of: every pattern, or the draws in their order. */
function averaged({ patterns, drawn, runs }) {
  if (!runs.length) return { rows: patterns, count: patterns.length };
  const byPattern = new Map(patterns.map((row) => [row[0], row]));
  return { rows: drawn.map((pattern) => byPattern.get(pattern)), count: runs.at(-1).draws };
}

function drawTally(tally, mean, n) {
  const tallest = Math.max(...tally.map(([, count]) => count));
  const across = (score) => 65 + 55 * score;
  const gaps = tally.slice(1).map(([score], at) => score - tally[at][0]);
  const width = Math.max(1, Math.min(16, 45 * Math.min(2 / n, ...gaps)));
  const bars = tally.map(([score, count]) => {
    const height = Math.max(1, (76 * count) / tallest);
    return shape("rect", { x: across(score) - width / 2, y: 84 - height, width, height, fill: COLOURS.grey });
  });
  byId("tally").replaceChildren(
    shape(
      "svg",
      { viewBox: "0 0 130 102", height: 102, role: "img", "aria-label": "How often each score occurs, and their mean" },
      ...bars,
      shape("path", { d: "M0 84.5H130", stroke: COLOURS.grey }),
      shape("path", { d: `M${across(mean)} 0V88`, stroke: COLOURS.blue, "stroke-width": 2.5 }),
      ...["−1", "0", "1"].map((text, at) => shape("text", { x: across(at - 1), y: 100, "text-anchor": "middle" }, text)),
    ),
  );
}

function drawFlow(answer) {
  const { n, vectors, patterns, tampered, runs } = answer;
  const { rows, count } = averaged(answer);
  byId("flow-class").textContent = `${counted(n, "point", "points")}, labelled by ${counted(vectors.length, "hypothesis", "hypotheses")}`;
  firstFew(byId("flow-vectors"), vectors, (vector) => signs(vector));
  byId("flow-signs").textContent = runs.length
    ? `${grouped(count)} random draws from the ${grouped(patterns.length)} patterns`
    : `All ${grouped(patterns.length)} ways the coins can land`;
  firstFew(byId("flow-patterns"), rows, ([pattern]) => signs(pattern, "noise"), count);
  const [title, meaning, winners] = byId("flow-sup").children;
  title.textContent = tampered ? "Not the sup" : "Sup";
  meaning.textContent = tampered ? "The average hypothesis's score, so no one wins" : "The best hypothesis for each pattern";
  const best = ([, winner, score]) => element("span", { class: "best" }, winner ? signs(winner) : "", element("span", {}, score));
  firstFew(winners, rows, best, count);
  const scored = runs.length ? `the ${grouped(count)} draws` : `all ${grouped(count)} patterns`;
  byId("flow-mean").textContent = `The scores of ${scored}, and their mean`;
  drawTally(runs.length ? answer.drawn_tally : answer.tally, answer.r.value, n);
  byId("flow-r").replaceChildren(number({ ...answer.r, text: answer.r.text.replace("± ", "±\u00a0") }));
}

function drawRuns({ runs, exact, r }) {
  byId("closing").hidden = !runs.length;
  if (!runs.length) return;
  const domain = [2, 10000];
  const band = [...runs.map((run) => [run.draws, run.low]), ...runs.map((run) => [run.draws, run.high]).reverse()];
  const plot = {
    title: "The sampled mean against the number of draws",
    x: { domain, log: true, ticks: [10, 100, 1000, 10000], label: "draws" },
    y: axisAround([exact.value, ...band.map(([, value]) => value)]),
    band,
    series: [
      { label: `All patterns: ${exact.text}`, kind: exact.kind, colour: COLOURS.blue, dashed: true, dots: false, points: domain.map((draws) => [draws, exact.value]) },
      { label: "Mean of the draws, ± one standard error", kind: r.kind, colour: COLOURS.grey, points: runs.map((run) => [run.draws, run.value]) },
    ],
  };
  chart(byId("runs"), plot, byId("runs-key"));
}

let listed;

/** Laying out 1,024 rows would hold up the slider, so the rest wait until the table is scrolled or entered. */
function drawPatterns(answer) {
  const { rows: patterns, count } = averaged(answer);
  const { exact, runs } = answer;
  const draws = patterns.length < count ? `The first ${grouped(patterns.length)} of ${grouped(count)} draws` : `The ${grouped(count)} draws`;
  byId("patterns-title").textContent = runs.length ? draws : "Every sign pattern";
  const listing = JSON.stringify([patterns, exact.kind]);
  if (listing === listed) return; // so that the table keeps its scroll
  listed = listing;
  const box = byId("patterns").parentNode;
  const fill = (rows) =>
    fillTable(
      byId("patterns"),
      ["Signs", "Winner", element("span", {}, "Score ", kind(exact.kind))],
      rows.map(([pattern, winner, score]) => [signs(pattern, "noise"), winner ? signs(winner) : "none", score]),
    );
  box.scrollTop = 0;
  fill(patterns.slice(0, ROWS_AT_FIRST));
  box.onscroll = box.onfocus = ({ type }) => {
    if (type === "scroll" && box.scrollTop === 0) return; // the reset above, not the reader
    box.onscroll = box.onfocus = null;
    fill(patterns);
  };
}

function draw(answer) {
  byId("part-engine").classList.toggle("is-tampered", answer.tampered);
  drawFlow(answer);
  byId("gauge").style.setProperty("--at", `${100 * Math.max(0, answer.r.value)}%`);
  byId("gauge").lastChild.replaceChildren(`R = ${answer.r.text} `, kind(answer.r.kind));
  byId("anchors").replaceChildren(...answer.anchors.map((anchor) => number(anchor)));
  drawRuns(answer);
  byId("engine-numbers").replaceChildren(...answer.numbers.map((shown) => number(shown)));
  fillList(byId("engine-assumptions"), answer.assumptions);
  drawPatterns(answer);
}

function setBadge(outcome, text) {
  byId("witness").dataset.state = outcome;
  byId("witness").firstChild.textContent = text;
}

let checking = false;

async function witness() {
  if (checking) return;
  checking = true;
  setBadge("checking", "Checking…");
  byId("checks").replaceChildren();
  try {
    let verification;
    do verification = await ask("witness", { tamper: form.elements.tamper.checked });
    while (Boolean(verification.tamper) !== form.elements.tamper.checked); // switched while it ran
    const { passed, checks } = verification;
    const failures = checks.filter((check) => !check.passed).length;
    if (passed) setBadge("passed", `✓ All ${checks.length} checks pass`);
    else setBadge("failed", `✗ ${failures} of ${checks.length} checks fail`);
    for (const check of checks) {
      const claim = `${check.passed ? "✓" : "✗"} ${check.claim}`;
      byId("checks").append(element("li", { class: check.passed ? "" : "failed" }, claim, element("small", {}, check.found)));
    }
  } catch (failure) {
    setBadge("unknown", `No answer. ${failure.message}`);
  }
  checking = false;
}

function question() {
  const { uneven, vectors, ...settings } = values(form);
  return { ...settings, vectors: vectors ? vectorsInUse(form.elements) : [] };
}

export function start() {
  const { seed } = form.elements;
  const refresh = live(form, "engine", question, draw);
  const drawOwn = ownVectors(form.elements, refresh);
  form.addEventListener("input", ({ target }) => {
    refresh();
    if (target.name === "tamper") witness();
  });
  byId("draw-again").addEventListener("click", () => {
    state.set(seed, newSeed());
    refresh();
  });
  byId("witness").addEventListener("click", witness);
  return () => {
    if (!seed.value) state.set(seed, newSeed());
    drawOwn();
    refresh().then(witness);
  };
}
