// Label vectors as people type or paste them: +-+-, 1 0 1 0, or [[1, -1], [-1, 1]].

export const MOST_VECTORS = 32;
const MOST_POINTS = 10;
const LABEL = /[+-]?[01](?:\.0*(?!\d))?|[+-]/g;
const GAP = /[\s,"']+/;
const ADVICE = "Write + and -, or 1 and -1, or 1 and 0.";

function signsOf(text, place) {
  const [stray] = text.replace(LABEL, "").split(GAP).join("");
  if (stray) throw new Error(`Vector ${place} has “${stray}”. ${ADVICE}`);
  const labels = text.match(LABEL);
  const spellings = labels.map((label) => (/\d/.test(label) ? String(Number(label)) : label));
  if (![["+", "-"], ["1", "-1"], ["1", "0"]].some((pair) => spellings.every((label) => pair.includes(label)))) {
    throw new Error(`Vector ${place} mixes ways to write a label. ${ADVICE}`);
  }
  return spellings.map((label) => (label === "+" || label === "1" ? "+" : "-")).join("");
}

/** In "+ - +" the gaps part the labels of one vector, and in "+-+ --+" they part two vectors. */
function vectorsIn(line) {
  const words = line.split(GAP).filter(Boolean);
  return words.every((word) => word.match(LABEL)?.length > 1) ? words : [line];
}

/** Each vector as a string of + and -. A line, a semicolon or a bracket ends one. */
export function readVectors(text) {
  const lines = text.replace(/[−–]/g, "-").split(/[\n;()[\]{}]/);
  const vectors = lines.flatMap(vectorsIn).map((vector, index) => signsOf(vector, index + 1));
  if (!vectors.length) throw new Error("Write a label vector on each line, such as +-+-.");
  if (vectors.length > MOST_VECTORS) throw new Error(`There are ${vectors.length} vectors, and the most is ${MOST_VECTORS}.`);
  const long = vectors.findIndex((vector) => vector.length > MOST_POINTS);
  if (long >= 0) {
    throw new Error(`Vector ${long + 1} has ${vectors[long].length} labels, and the most is ${MOST_POINTS}. Put each vector on its own line.`);
  }
  return vectors;
}

/** What `read` gives, or null if the text has a fault. The form's next question says which. */
export function unlessFaulty(read) {
  try {
    return read();
  } catch {
    return null;
  }
}

export const lengthOf = (text) => unlessFaulty(() => readVectors(text)[0].length);

/** The form's vectors as typed. Lengths that differ are a slip, unless that text was typed for a shorter n. */
export function typedVectors({ vectors: typed, uneven }) {
  const vectors = readVectors(typed.value);
  const { length } = vectors[0];
  const odd = vectors.findIndex((vector) => vector.length !== length);
  if (odd >= 0 && typed.value !== uneven.value) {
    throw new Error(`Vector ${odd + 1} has length ${vectors[odd].length}, and vector 1 has length ${length}. Make them equal.`);
  }
  return vectors;
}

/** The class on n points: each vector is cut to n signs, or made up to n with minuses. */
export function vectorsInUse(fields) {
  const n = fields.n.valueAsNumber;
  return typedVectors(fields).map((vector) => vector.slice(0, n).padEnd(n, "-"));
}

/** An address would spell a plus sign %2B, so there they go as 110_011. Text that cannot be read goes as it is. */
export const forAddress = (fields) =>
  unlessFaulty(() => vectorsInUse(fields))?.join("_").replaceAll("+", "1").replaceAll("-", "0") ?? fields.vectors.value;

export const fromAddress = (text) =>
  /^[01_]+$/.test(text) ? text.replaceAll("_", "\n").replaceAll("1", "+").replaceAll("0", "-") : text;
