// Practice problems. The answers stay with the library until one is got right or asked for.

import { byId, element, kind, newSeed, signs } from "./dom.js";
import { ask, live } from "./server.js";
import * as state from "./state.js";

const withSigns = (text) => text.split(/\(([+−]+)\)/).map((piece, index) => (index % 2 ? signs(piece) : piece));

/** Its card, and the function that shows the outcome last asked for. The names tie an answer to its numbers. */
function problem(question, index, seed) {
  const id = `problem-${index + 1}`;
  const name = `${seed} ${index}`;
  const input = element("input", { name, "aria-label": `Answer to problem ${index + 1}`, "aria-describedby": id, autocomplete: "off" });
  const asked = element("input", { name: `${name} asked`, hidden: "" }); // "check", "reveal" or nothing
  const outcome = element("p", { role: "status" });
  let turn = 0; // an outcome is about what was typed when it was asked for

  async function outcomeOf(reveal) {
    try {
      const { right, solution } = await ask("check", { seed, problem: index, answer: input.value, reveal });
      const mark = reveal ? "" : element("b", { class: right ? "right" : "wrong" }, right ? "✓ Right. " : "✗ Not yet.");
      const working = solution ? [element("b", {}, solution.text), " ", kind(solution.kind), ` ${solution.working}`] : [];
      return [mark, ...working];
    } catch (failure) {
      return [element("span", { class: "wrong" }, failure.message)];
    }
  }

  async function showOutcome() {
    const mine = ++turn;
    const found = asked.value ? await outcomeOf(asked.value === "reveal") : [];
    if (mine === turn) outcome.replaceChildren(...found);
  }

  function askFor(what) {
    state.set(asked, what);
    showOutcome();
  }

  function submit(event) {
    event.preventDefault();
    askFor("check");
  }

  input.addEventListener("input", () => askFor(""));
  const card = element(
    "form",
    { class: "card problem", submit },
    element("h2", {}, `Problem ${index + 1}`),
    element("p", { id }, ...withSigns(question)),
    element(
      "div",
      {},
      input,
      asked,
      element("button", { class: "primary" }, "Check"),
      element("button", { type: "button", click: () => askFor("reveal") }, "Show me"),
    ),
    outcome,
  );
  return { card, showOutcome };
}

function draw({ questions }, { seed }) {
  const problems = questions.map((question, index) => problem(question, index, seed));
  byId("problems").replaceChildren(...problems.map(({ card }) => card));
  state.fill(byId("problems"));
  problems.forEach(({ showOutcome }) => showOutcome());
}

export function start() {
  const form = byId("practice");
  const { seed } = form.elements;
  const refresh = live(form, "problems", () => ({ seed: seed.value }), draw);
  form.addEventListener("submit", () => {
    state.branch("calculator");
    state.set(seed, newSeed());
    refresh();
  });
  return () => {
    if (!seed.value) state.set(seed, newSeed());
    refresh();
  };
}
