// Practice problems. The answers stay with the library until one is got right or asked for.

import { byId, element, kind, newSeed, signs } from "./dom.js";
import { ask, live } from "./server.js";

const withSigns = (text) => text.split(/\(([+−]+)\)/).map((piece, index) => (index % 2 ? signs(piece) : piece));

function problem(question, index, seed) {
  const id = `problem-${index + 1}`;
  const input = element("input", { "aria-label": `Answer to problem ${index + 1}`, "aria-describedby": id, autocomplete: "off" });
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

  async function check(reveal) {
    const mine = ++turn;
    const found = await outcomeOf(reveal);
    if (mine === turn) outcome.replaceChildren(...found);
  }

  input.addEventListener("input", () => {
    turn += 1;
    outcome.replaceChildren();
  });

  function submit(event) {
    event.preventDefault();
    check(false);
  }

  return element(
    "form",
    { class: "card problem", submit },
    element("h2", {}, `Problem ${index + 1}`),
    element("p", { id }, ...withSigns(question)),
    element(
      "div",
      {},
      input,
      element("button", { class: "primary" }, "Check"),
      element("button", { type: "button", click: () => check(true) }, "Show me"),
    ),
    outcome,
  );
}

export function start() {
  const draw = ({ questions }, { seed }) =>
    byId("problems").replaceChildren(...questions.map((question, index) => problem(question, index, seed)));
  const form = byId("practice");
  const { seed } = form.elements;
  const refresh = live(form, "problems", () => ({ seed: seed.value }), draw);
  form.addEventListener("submit", () => {
    seed.value = newSeed();
    refresh();
  });
  return () => {
    seed.value ||= newSeed();
    refresh();
  };
}
