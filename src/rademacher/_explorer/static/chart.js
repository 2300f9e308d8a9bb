// Line charts, drawn at the width they are shown so that their text stays legible on a phone.

import { element, grouped, kind, shape, swatch } from "./dom.js";

const HEIGHT = 220;
const MARGIN = { top: 8, right: 18, bottom: 38, left: 40 };
const painters = new WeakMap();
const resized = new ResizeObserver((entries) =>
  requestAnimationFrame(() => entries.forEach(({ target }) => painters.get(target)())),
);

function scale({ domain, log }, from, to) {
  const place = log ? Math.log : (value) => value;
  const [low, high] = domain.map(place);
  return (value) => from + ((place(value) - low) / (high - low)) * (to - from);
}

/** An axis of round ticks that holds all the values. */
export function axisAround(values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const rough = (high - low || 1) / 4;
  const step = [1, 2, 5, 10].map((factor) => factor * 10 ** Math.floor(Math.log10(rough))).find((size) => size >= rough);
  const first = Math.floor(low / step);
  const count = Math.max(1, Math.ceil(high / step) - first) + 1;
  const ticks = Array.from({ length: count }, (_, index) => (first + index) * step);
  return { ticks, domain: [ticks[0], ticks.at(-1)] };
}

function paint(box, { title, x, y, series, band, cursor }) {
  const width = box.clientWidth;
  if (!width) return;
  const [right, floor] = [width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const [across, up] = [scale(x, MARGIN.left, right), scale(y, floor, MARGIN.top)];
  const path = (points) => points.map(([a, b]) => `${across(a)},${up(b)}`).join(" ");
  const label = (a, b, anchor, text) => shape("text", { x: a, y: b, "text-anchor": anchor }, text);
  const picture = shape("svg", { width, height: HEIGHT, role: "img", "aria-label": title });
  if (cursor) {
    picture.append(shape("rect", { x: across(cursor) - 9, y: 0, width: 18, height: floor + 6, rx: 5, fill: "#e0eef6" }));
  }
  for (const tick of y.ticks) {
    picture.append(
      shape("line", { x1: MARGIN.left, x2: right, y1: up(tick), y2: up(tick), stroke: "#e6e7e6" }),
      label(MARGIN.left - 11, up(tick) + 4, "end", grouped(tick).replace("-", "−")),
    );
  }
  picture.append(
    ...x.ticks.map((tick) => label(across(tick), floor + 18, "middle", grouped(tick))),
    label((MARGIN.left + right) / 2, HEIGHT - 2, "middle", x.label),
  );
  if (band) picture.append(shape("polygon", { points: path(band), fill: "#999999", opacity: 0.22 }));
  for (const { points, colour, dashed, dots = true } of series) {
    const stroke = { stroke: colour, "stroke-width": 2, "stroke-dasharray": dashed ? "6 4" : "none" };
    picture.append(shape("polyline", { points: path(points), fill: "none", ...stroke }));
    for (const [a, b] of dots ? points : []) {
      picture.append(shape("circle", { cx: across(a), cy: up(b), r: a === cursor ? 5 : 3, fill: colour }));
    }
  }
  box.replaceChildren(picture);
}

export function chart(box, plot, key) {
  painters.set(box, () => paint(box, plot));
  resized.observe(box);
  paint(box, plot);
  key?.replaceChildren(
    ...plot.series.map((line) => element("span", {}, swatch(line.colour), `${line.label} `, kind(line.kind))),
  );
}
