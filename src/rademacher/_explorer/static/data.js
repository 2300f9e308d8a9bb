// Part 4: a user's file, and the one job that reads it or runs a question on it.

import { countSettings, forgetSettings, form, offerChoices, offerColumns, pointAt } from "./data-form.js";
import { markOutdated, showPreview, showResult, showStage } from "./data-results.js";
import { byId } from "./dom.js";
import { arrange, values } from "./forms.js";
import { ask, job } from "./server.js";

let offer; // the choices and the size limit
let file; // a copy of its bytes, since each job sends them anew
let lastChosen;
let running; // { controller, preview }
let question; // the one that the file was last read for
let answered; // the settings of the result on show

const isRunning = () => running?.preview === false;
const mayStop = (reason) => !isRunning() || confirm(`A run is under way. Stop it, and ${reason}?`);
const changesReading = (input) => input.matches("#reading *, [data-columns]:not([name=baseline]), [name=shared_items]");

function say({ status = "", error = "", fields = [] }) {
  byId("data-status").textContent = status;
  byId("data-error").textContent = error;
  pointAt(fields);
  if (error) byId("data-error").scrollIntoView({ block: "nearest" });
}

function settingsChanged() {
  arrange(form);
  countSettings();
  markOutdated(answered !== JSON.stringify(values(form)));
  form.dispatchEvent(new Event("settled", { bubbles: true }));
}

function setWorking(work) {
  running?.controller.abort();
  running = work;
  const hadFocus = document.activeElement === byId("cancel");
  byId("working").hidden = !work;
  if (!work) byId("run").disabled = !file; // not before the first reading, which lists the columns
  if (hadFocus && !work) byId("run").focus({ preventScroll: true });
}

function receive(message, settings, asked) {
  // Now and not when the job's process has ended, or the page would shift under the pointer a moment later.
  if (settings.preview ? message.preview : message.report) setWorking(null);
  if (message.columns) offerColumns(message.columns, { isWhole: Boolean(message.preview) });
  if (message.preview) showPreview(message.preview);
  if (message.stage) showStage(message);
  if (message.report) {
    answered = asked;
    showResult(message, settings);
    byId("verdict").focus();
  }
  if (message.columns || message.report) settingsChanged();
}

async function send({ preview }) {
  const work = { controller: new AbortController(), preview };
  const asked = JSON.stringify(values(form));
  const settings = { ...values(form), name: file.name, preview };
  setWorking(work);
  say({});
  byId(preview ? "preview" : "result").hidden = true;
  showStage({ stage: "Reading the file" });
  if (!preview) byId("cancel").focus();
  let failure;
  try {
    for await (const message of job(file, settings, work.controller.signal)) {
      if (running === work) receive(message, settings, asked);
    }
  } catch (caught) {
    failure = caught;
  }
  if (running !== work) return;
  setWorking(null);
  if (!failure) return;
  say({ error: failure.message, fields: failure.fields });
  if (!preview) byId("data-error").focus();
}

function forgetFile() {
  file = null;
  setWorking(null);
  byId("preview").hidden = byId("result").hidden = true;
  const cleared = lastChosen ? forgetSettings() : [];
  byId("cleared").textContent = cleared.length ? `Cleared for this file: ${cleared.join("; ")}.` : "";
  offerColumns([], { isWhole: true });
  settingsChanged();
}

export async function choose([chosen, ...others]) {
  if (others.length) return say({ error: "The explorer takes one file at a time. Drop just one." });
  if (!chosen || !mayStop("read this file")) return;
  forgetFile();
  lastChosen = chosen;
  byId("drop").querySelector("b").textContent = chosen.name;
  try {
    const { most_bytes, too_large } = await offer;
    if (chosen.size > most_bytes) throw new Error(too_large);
    const bytes = await chosen.arrayBuffer().catch(() => {
      throw new Error(`Cannot read ${chosen.name}. A folder of evaluation runs needs the command line.`);
    });
    if (chosen !== lastChosen) return;
    file = new File([bytes], chosen.name);
  } catch (failure) {
    return say({ error: failure.message });
  }
  send({ preview: true });
}

function followQuestion() {
  const chosen = form.elements.question;
  if (chosen.value !== question && mayStop("ask the other question")) {
    question = chosen.value;
    byId("result").hidden = true;
    arrange(form);
    if (file) send({ preview: true });
  }
  chosen.value = question;
  settingsChanged();
}

async function changed({ target }) {
  if (target.type === "file") {
    await choose([...target.files]);
    target.value = ""; // so that the same file can be chosen again once it is mended
  } else if (target.name === "question") followQuestion();
  // A run goes on with the settings that it began with, and its result is then marked.
  else if (file && changesReading(target) && !isRunning()) send({ preview: true });
}

export async function start() {
  question = form.elements.question.value;
  offerColumns([], { isWhole: true });
  form.addEventListener("input", settingsChanged);
  form.addEventListener("change", changed);
  form.addEventListener("submit", () => file && mayStop("start again") && send({ preview: false }));
  byId("cancel").addEventListener("click", () => {
    setWorking(null);
    say({ status: "Cancelled." });
  });
  offer = ask("offer");
  await offer.then(offerChoices, (failure) => say({ error: failure.message }));
  return followQuestion;
}
