// What a job on a file shows: its progress, what was read, and the result with its downloads.

import { byId, element, fillList, fillTable, grouped, kind } from "./dom.js";

const DOWNLOADS = [
  { field: "report", suffix: "html", type: "text/html" },
  { field: "csv", suffix: "csv", type: "text/csv" },
  { field: "json", suffix: "json", type: "application/json" },
];
const onShow = { preview: null, result: null };

/** Only if it is new, or a screen reader would say it again. */
export function say(id, text) {
  if (text !== byId(id).textContent) byId(id).textContent = text;
}

export function showStage({ stage, done, total, left = "" }) {
  const bar = byId("working").querySelector("progress");
  say("stage", stage);
  byId("count").textContent = total ? `${grouped(done)} of ${grouped(total)}` : "";
  byId("time-left").textContent = left;
  if (total) Object.assign(bar, { max: total, value: done });
  else bar.removeAttribute("value");
}

export function showPreview(preview) {
  byId("preview").hidden = !preview;
  if (!preview || preview === onShow.preview) return;
  onShow.preview = preview;
  byId("summary").textContent = preview.summary;
  fillList(byId("reading-notes"), preview.notes);
  fillTable(byId("preview").querySelector("table"), preview.head, preview.rows);
  byId("excerpt").textContent = preview.is_whole ? "" : "Only the start of the table is shown.";
}

export function showResult(result, { isOutdated }) {
  byId("result").hidden = !result;
  byId("result").classList.toggle("outdated", isOutdated);
  byId("outdated").hidden = !isOutdated;
  byId("downloads").hidden = isOutdated;
  if (!result || result === onShow.result) return;
  onShow.result = result;
  for (const { field, suffix, type } of DOWNLOADS) {
    const link = byId(`download-${field}`);
    URL.revokeObjectURL(link.href);
    link.href = URL.createObjectURL(new Blob([result[field]], { type }));
    link.download = `${result.stem}.${suffix}`;
  }
  byId("result-of").textContent = result.caption;
  byId("verdict").replaceChildren(`${result.verdict} `, result.kind ? kind(result.kind) : "");
  fillList(byId("result-notes"), result.notes);
  // A new frame, since a second page in the old one would add a step to the browser's history.
  const frame = { id: "report", title: "The report", sandbox: "allow-downloads", srcdoc: result.report };
  byId("report").replaceWith(element("iframe", frame));
}
