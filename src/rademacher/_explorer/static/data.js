// Part 4: a user's file, what was read from it, and the report.

import { byId, element, fillList, fillTable, grouped, kind } from "./dom.js";
import { values } from "./forms.js";
import { ask, job } from "./server.js";

const form = byId("data");
let offer; // the presets, the noises and the size limit
let file; // a copy of its bytes, since each job sends them anew
let running;

function say({ status = "", error = "" }) {
  byId("data-status").textContent = status;
  byId("data-error").textContent = error;
}

function offerColumns(names) {
  for (const select of form.querySelectorAll("[data-columns]")) {
    const chosen = select.value;
    select.replaceChildren(new Option(select.dataset.columns, ""), ...names.map((name) => new Option(name, name)));
    select.value = names.includes(chosen) ? chosen : "";
  }
}

function showStage({ stage, done, total }) {
  const bar = byId("working").querySelector("progress");
  if (stage !== byId("stage").textContent) byId("stage").textContent = stage;
  byId("count").textContent = total ? `${grouped(done)} of ${grouped(total)}` : "";
  if (total) Object.assign(bar, { max: total, value: done });
  else bar.removeAttribute("value");
}

function showPreview({ summary, notes, head, rows, is_whole }) {
  byId("summary").textContent = summary;
  fillList(byId("reading-notes"), notes);
  fillTable(byId("preview").querySelector("table"), head, rows);
  byId("excerpt").textContent = is_whole ? "" : "Only the start of the table is shown.";
  byId("preview").hidden = false;
}

function showResult({ verdict, kind: kindOfNumber, notes, report }, question) {
  const link = byId("download");
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(new Blob([report], { type: "text/html" }));
  link.download = `${file.name.replace(/\.[^.]*$/, "")}-${question}.html`;
  byId("verdict").replaceChildren(`${verdict} `, kind(kindOfNumber));
  fillList(byId("result-notes"), notes);
  byId("result").hidden = false;
  // A new frame, since a second page in the old one would add a step to the browser's history.
  byId("report").replaceWith(element("iframe", { id: "report", title: "The report", sandbox: "", srcdoc: report }));
  byId("verdict").focus();
}

function setWorking(controller) {
  running?.abort();
  running = controller;
  const hadFocus = document.activeElement === byId("cancel");
  byId("working").hidden = !controller;
  if (hadFocus && !controller) byId("run").focus();
}

async function send({ preview }) {
  const controller = new AbortController();
  const settings = { ...values(form), name: file.name, preview };
  setWorking(controller);
  say({});
  byId("result").hidden = true;
  if (preview) byId("preview").hidden = true;
  showStage({ stage: "Reading the file" });
  if (!preview) byId("cancel").focus();
  try {
    for await (const message of job(file, settings, controller.signal)) {
      if (message.columns) offerColumns(message.columns);
      if (message.preview) showPreview(message.preview);
      if (message.stage) showStage(message);
      if (message.report) showResult(message, settings.question);
    }
  } catch (failure) {
    if (!controller.signal.aborted) say({ error: failure.message });
  }
  if (running === controller) setWorking(null);
}

function forgetFile() {
  setWorking(null);
  file = null;
  byId("preview").hidden = byId("result").hidden = byId("run").disabled = true;
  offerColumns([]);
}

async function choose(chosen) {
  if (!chosen) return;
  forgetFile();
  byId("drop").querySelector("b").textContent = chosen.name;
  try {
    const { most_bytes, too_large } = await offer;
    if (chosen.size > most_bytes) throw new Error(too_large);
    file = new File([await chosen.arrayBuffer()], chosen.name);
  } catch (failure) {
    return say({ error: failure.message });
  } finally {
    byId("file").value = ""; // so that the same file can be chosen again once it is mended
  }
  byId("run").disabled = false;
  send({ preview: true });
}

function showQuestionsFields() {
  for (const group of form.querySelectorAll("[data-question]")) {
    group.hidden = group.disabled = !group.dataset.question.split(" ").includes(form.elements.question.value);
  }
}

function acceptDrops(area) {
  area.addEventListener("dragover", (event) => {
    event.preventDefault();
    byId("drop").classList.add("over");
  });
  area.addEventListener("dragleave", () => byId("drop").classList.remove("over"));
  area.addEventListener("drop", (event) => {
    event.preventDefault();
    byId("drop").classList.remove("over");
    choose(event.dataTransfer.files[0]);
  });
}

export function start() {
  offer = ask("offer");
  offer.then(
    ({ presets, noises }) => {
      form.elements.model.append(...presets.map((name) => new Option(name)));
      form.elements.noise.append(...noises.map((name) => new Option(name)));
    },
    (failure) => say({ error: failure.message }),
  );
  offerColumns([]);
  showQuestionsFields();
  acceptDrops(byId("part-data"));
  form.addEventListener("change", ({ target }) => {
    showQuestionsFields();
    if (target.type === "file") choose(target.files[0]);
    else if (file && (target.name === "question" || target.closest("#reading"))) send({ preview: true });
  });
  form.addEventListener("submit", () => send({ preview: false }));
  byId("cancel").addEventListener("click", () => {
    setWorking(null);
    say({ status: "Cancelled." });
  });
}
