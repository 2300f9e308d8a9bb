// The editor for a class of one's own. Vectors keep their signs past n, so moving the slider loses nothing.

import { byId, element } from "./dom.js";

const MOST_VECTORS = 32;

export function ownVectors(pointCount, changed) {
  const box = byId("own-vectors");
  const rows = [[true, true], [false, true, false, true]];
  const signsOf = (row) => Array.from({ length: pointCount() }, (_, point) => (row[point] ? "+" : "-"));

  function edit(change, rowToFocus, buttonToFocus) {
    change();
    draw();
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

  byId("add-vector").addEventListener("click", () => edit(() => rows.push([]), rows.length, 0));
  draw();
  return { draw, vectors: () => rows.map((row) => signsOf(row).join("")) };
}
