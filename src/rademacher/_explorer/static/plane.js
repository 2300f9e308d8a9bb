// Paints a fitted model's two regions, the edge between them, and the labelled points.

const LARGEST_SIDE = 640; // pixels, each of which is visited on every move of a slider
const TINT = 0.2;
const EDGE = [60, 68, 76, 255];
const tinted = (colour) => [...[1, 3, 5].map((at) => 255 - TINT * (255 - parseInt(colour.slice(at, at + 2), 16))), 255];
const asPixel = (rgba) => new Uint32Array(Uint8ClampedArray.from(rgba).buffer)[0];

/** For each pixel, whether the field, interpolated from its grid, is positive. */
function underField({ field, side }, size) {
  const positive = new Uint8Array(size * size);
  const step = (side - 1) / size;
  for (let row = 0; row < size; row++) {
    const y = (size - row - 0.5) * step;
    const [below, rise] = [Math.floor(y) * side, y % 1];
    const line = Float64Array.from({ length: side }, (_, at) => field[below + at] * (1 - rise) + field[below + side + at] * rise);
    for (let column = 0; column < size; column++) {
      const x = (column + 0.5) * step;
      const left = Math.floor(x);
      positive[row * size + column] = line[left] + (line[left + 1] - line[left]) * (x - left) > 0;
    }
  }
  return positive;
}

function insideBoxes({ boxes }, size) {
  const positive = new Uint8Array(size * size);
  for (const [left, bottom, right, top] of boxes.map((box) => box.map((edge) => Math.round(edge * size)))) {
    for (let row = size - top; row < size - bottom; row++) positive.fill(1, row * size + left, row * size + right);
  }
  return positive;
}

/** `colours` are for −1 and +1, which also differ in shape. */
export function drawPlane(canvas, points, picture, colours) {
  const size = Math.min(LARGEST_SIDE, 2 * canvas.clientWidth || LARGEST_SIDE);
  canvas.width = canvas.height = size;
  const context = canvas.getContext("2d");
  const image = context.createImageData(size, size);
  const pixels = new Uint32Array(image.data.buffer);
  const [fills, edge] = [colours.map((colour) => asPixel(tinted(colour))), asPixel(EDGE)];
  const positive = (picture.boxes ? insideBoxes : underField)(picture, size);
  for (let at = 0; at < pixels.length; at++) {
    const here = positive[at];
    const onEdge = (at % size > 0 && positive[at - 1] !== here) || (at >= size && positive[at - size] !== here);
    pixels[at] = onEdge ? edge : fills[here];
  }
  context.putImageData(image, 0, 0);
  const radius = Math.max(4.5, size / 90);
  context.strokeStyle = "#1c2329";
  context.lineWidth = 1;
  points.forEach(([x, y], index) => {
    const [across, down, label] = [x * size, (1 - y) * size, picture.labels[index]];
    context.beginPath();
    if (label) context.arc(across, down, radius, 0, 2 * Math.PI);
    else context.rect(across - 0.9 * radius, down - 0.9 * radius, 1.8 * radius, 1.8 * radius);
    context.fillStyle = colours[label];
    context.fill();
    context.stroke();
  });
}
