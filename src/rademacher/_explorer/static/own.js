// The editor for a class of one's own. The text is the class: the buttons edit it, and the slider never does.

import { byId, element } from "./dom.js";
import * as state from "./state.js";
import { MOST_VECTORS, readVectors, typedVectors, unlessFaulty, vectorsInUse } from "./vectors.js";

const flipped = (vector, point) => vector.slice(0, point) + (vector[point] === "+" ? "-" : "+") + vector.slice(point + 1);

function howTheyFit(vectors, n) {
  const isCut = vectors.some(({ length }) => length > n);
  const isMadeUp = vectors.some(({ length }) => length < n);
  return [isCut && `Signs after the first ${n} are not in use.`, isMadeUp && `Vectors of fewer than ${n} signs go on with −.`]
    .filter(Boolean)
    .join(" ");
}

/** Gives the function that draws the buttons. */
export function ownVectors(fields, changed) {
  const { n: slider, vectors: typed, uneven } = fields;
  const box = byId("own-vectors");
  let first; // the first vector when the text was last read

  function edit(change, rowToFocus, buttonToFocus) {
    const vectors = unlessFaulty(() => typedVectors(fields));
    if (!vectors) return typed.focus(); // it must be mended first, or it would be written over
    const length = Math.max(slider.valueAsNumber, ...vectors.map((vector) => vector.length));
    state.set(typed, change(vectors.map((vector) => vector.padEnd(length, "-"))).join("\n"));
    draw();
    const buttons = [...box.children[Math.min(rowToFocus, box.children.length - 1)].querySelectorAll(":enabled")];
    buttons.at(buttonToFocus).focus();
    changed();
  }

  function drawRow(row, index, rows) {
    const flips = [...row].map((sign, point) => {
      const click = () => edit((vectors) => vectors.with(index, flipped(vectors[index], point)), index, point);
      const label = `Vector ${index + 1}, point ${point + 1}`;
      return element("button", { type: "button", "aria-label": label, "aria-pressed": sign === "+", click }, sign.replace("-", "−"));
    });
    const without = (vectors) => {
      state.branch("engine");
      return vectors.toSpliced(index, 1);
    };
    const click = () => edit(without, index, -1);
    const remove = element("button", { type: "button", "aria-label": `Remove vector ${index + 1}`, click }, "×");
    remove.disabled = rows.length === 1;
    return element("div", { class: "own-vector" }, ...flips, remove);
  }

  function draw() {
    const vectors = unlessFaulty(() => typedVectors(fields));
    box.classList.toggle("faulty", !vectors);
    byId("own-fit").textContent = howTheyFit(vectors ?? [], slider.valueAsNumber);
    if (!vectors) return;
    [first] = vectors;
    box.replaceChildren(...vectorsInUse(fields).map(drawRow));
    byId("add-vector").disabled = vectors.length === MOST_VECTORS;
  }

  /** A new first vector sets n. Under longer vectors, a line may be typed to the present n. */
  function read() {
    const vectors = unlessFaulty(() => readVectors(typed.value));
    if (vectors && vectors[0] !== first) state.set(slider, vectors[0].length);
    const n = slider.valueAsNumber;
    if (vectors?.[0].length > n && vectors.every(({ length }) => length === n || length === vectors[0].length)) {
      state.set(uneven, typed.value);
    }
    draw();
  }

  const withAnother = (vectors) => [...vectors, "-".repeat(vectors[0].length)];
  byId("add-vector").addEventListener("click", () => edit(withAnother, Infinity, 0));
  slider.addEventListener("input", draw);
  typed.addEventListener("input", read);
  return draw;
}
