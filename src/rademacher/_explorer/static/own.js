// The editor for a class of one's own. Vectors keep their signs past n, so moving the slider loses nothing.

import { byId, element } from "./dom.js";
import { isAtDefault, slideTo } from "./forms.js";
import { MOST_VECTORS, readVectors } from "./vectors.js";

export function ownVectors({ n: slider, vectors: typed }, changed) {
  const box = byId("own-vectors");
  let rows = [];
  const signsOf = (row) => Array.from({ length: slider.valueAsNumber }, (_, point) => (row[point] ? "+" : "-"));

  function edit(change, rowToFocus, buttonToFocus) {
    change();
    write();
    const buttons = [...box.children[Math.min(rowToFocus, rows.length - 1)].querySelectorAll(":enabled")];
    buttons.at(buttonToFocus).focus();
    changed();
  }

  function drawRow(row, index) {
    const flips = signsOf(row).map((sign, point) => {
      const click = () => edit(() => (row[point] = !row[point]), index, point);
      const label = `Vector ${index + 1}, point ${point + 1}`;
      return element("button", { type: "button", "aria-label": label, "aria-pressed": sign === "+", click }, sign.replace("-", "−"));
    });
    const click = () => edit(() => rows.splice(index, 1), index, -1);
    const remove = element("button", { type: "button", "aria-label": `Remove vector ${index + 1}`, click }, "×");
    remove.disabled = rows.length === 1;
    return element("div", { class: "own-vector" }, ...flips, remove);
  }

  function draw() {
    box.replaceChildren(...rows.map(drawRow));
    byId("add-vector").disabled = rows.length === MOST_VECTORS;
  }

  /** From the buttons and the slider to the text. */
  function write() {
    typed.value = rows.map((row) => signsOf(row).join("")).join("\n");
    draw();
  }

  /** From the text to the buttons. */
  function read({ setsLength }) {
    let vectors;
    try {
      vectors = readVectors(typed.value);
    } catch {
      return; // the form's next question shows why
    }
    rows = vectors.map((vector) => [...vector].map((sign) => sign === "+"));
    if (setsLength) slideTo(slider, vectors[0].length);
    if (slider.valueAsNumber === vectors[0].length) draw();
    else write();
  }

  byId("add-vector").addEventListener("click", () => edit(() => rows.push([]), rows.length, 0));
  slider.addEventListener("input", write);
  typed.addEventListener("input", () => read({ setsLength: true }));
  return {
    followAddress: () => read({ setsLength: !isAtDefault(typed) }),
    vectors: () => (typed.matches(":enabled") ? readVectors(typed.value) : []),
  };
}
