// What a job on a file shows: its progress, what was read, and the result with its downloads.

import { byId, element, fillList, fillTable, grouped, kind } from "./dom.js";

const DOWNLOADS = [
  { field: "report", suffix: "html", type: "text/html" },
  { field: "csv", suffix: "csv", type: "text/csv" },
  { field: "json", suffix: "json", type: "application/json" },
];

export function showStage({ stage, done, total }) {
  const bar = byId("working").querySelector("progress");
  if (stage !== byId("stage").textContent) byId("stage").textContent = stage;
  byId("count").textContent = total ? `${grouped(done)} of ${grouped(total)}` : "";
  if (total) Object.assign(bar, { max: total, value: done });
  else bar.removeAttribute("value");
}

export function showPreview({ summary, notes, head, rows, is_whole }) {
  byId("summary").textContent = summary;
  fillList(byId("reading-notes"), notes);
  fillTable(byId("preview").querySelector("table"), head, rows);
  byId("excerpt").textContent = is_whole ? "" : "Only the start of the table is shown.";
  byId("preview").hidden = false;
}

export function showResult(result, { name, question }) {
  for (const { field, suffix, type } of DOWNLOADS) {
    const link = byId(`download-${field}`);
    URL.revokeObjectURL(link.href);
    link.href = URL.createObjectURL(new Blob([result[field]], { type }));
    link.download = `${name.replace(/\.[^.]*$/, "")}-${question}.${suffix}`;
  }
  byId("verdict").replaceChildren(`${result.verdict} `, kind(result.kind));
  fillList(byId("result-notes"), result.notes);
  byId("result").hidden = false;
  // A new frame, since a second page in the old one would add a step to the browser's history.
  byId("report").replaceWith(element("iframe", { id: "report", title: "The report", sandbox: "", srcdoc: result.report }));
}

export function markOutdated(isOutdated) {
  byId("result").classList.toggle("outdated", isOutdated);
  byId("outdated").hidden = !isOutdated;
  byId("downloads").hidden = isOutdated;
}
