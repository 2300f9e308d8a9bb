// Part 4: a user's file, and the one job that reads it or runs a question on it.
// A job belongs to the file and the question that it began with, whichever are on show when it ends.

import { form, offerColumns, settingsInWords, showFile, showSettings, titleOf } from "./data-form.js";
import { say, showPreview, showResult, showStage } from "./data-results.js";
import { byId } from "./dom.js";
import { contentOf, inUse, outline, valueOf, values } from "./forms.js";
import offer from "./offer.js";
import { chooseSecond, withSecondFile } from "./second-file.js";
import { job } from "./server.js";
import * as state from "./state.js";

const DIGEST_BYTES = 8;

let work; // the job under way
let opening; // the file whose bytes are being fetched, and the one to return to if they cannot be
let notice = {}; // a `status` or an `error` that belongs to no one file and question

const question = () => form.elements.question.value;
const isRunning = () => work?.isPreview === false;
const mayStop = (reason) => !isRunning() || confirm(`A run is under way. Stop it, and ${reason}?`);
const isOnShow = ({ file, settings }) => file.id === state.file().id && settings.question === question();
const areInUse = (settings) => JSON.stringify(settings) === JSON.stringify(values(form));

const changesReading = (input) => "reads" in input.dataset;
const howToRead = () => JSON.stringify(inUse(form).filter(changesReading).map(valueOf));

/** What the latest jobs found: the `columns`, the `preview` and how it was `read`, and any `failure`. */
const findings = (file, asked) => (file.contents.byQuestion[asked] ??= {});

function statusOf({ id, name }) {
  if (notice.status) return notice.status;
  if (name || opening) return "";
  if (id === state.NO_FILE) return "No file yet. What was read from it will show here, before anything is run.";
  return "The address has settings for one particular file. Choose it, or another, which will start without them.";
}

function render() {
  const file = state.file();
  const found = findings(file, question());
  const result = state.resultOf(file.id, question());
  showFile(file, goBackTo);
  offerColumns(file.id, found.columns ?? file.contents.columns);
  showSettings();
  showPreview(found.read === howToRead() ? found.preview : null);
  showResult(result, { isOutdated: Boolean(result) && !areInUse(result.settings) });
  say("data-status", statusOf(file));
  say("data-error", notice.error ?? found.failure?.message ?? "");
  outline(form, found.failure?.fields ?? []);
  byId("run").disabled = !file.contents.isTried; // not before the first reading, which lists the columns
  byId("working").hidden = !work;
  byId("job").textContent = work && !isOnShow(work) ? `${work.title}:` : "";
}

function tell(said) {
  notice = said;
  render();
  if (said.error) byId("data-error").scrollIntoView({ block: "nearest" });
}

function setWork(next) {
  const hadFocus = document.activeElement === byId("cancel");
  work?.controller.abort();
  if (work && !next) work.file.contents.isTried = true;
  work = next;
  render();
  if (hadFocus && !work) byId("run").focus({ preventScroll: true });
}

/** Takes the user to how a job ended, unless they have gone on to something else. */
function announce(ended, id) {
  const isTyping = document.activeElement.matches("#data :is(textarea, input:not([type]), select)");
  if (!isOnShow(ended)) {
    if (!ended.isPreview) tell({ status: `${ended.title} has ${id === "verdict" ? "finished" : "failed"}. Choose it to see.` });
  } else if (!ended.isPreview && !isTyping) {
    form.querySelector(".named")?.scrollIntoView({ block: "nearest" });
    byId(id).focus();
  } else if (id === "data-error") byId(id).scrollIntoView({ block: "nearest" });
}

function keep({ file, settings, contents, caption }, { saved, ...message }) {
  const stem = `${file.contents.bytes.name.replace(/\.[^.]*$/, "")}-${settings.question}`;
  const result = { ...message, settings, contents, caption, stem };
  state.keepResult(file.id, settings.question, result, { ...result, ...saved });
}

/** Whether that was the job's last word. */
function receive(mine, message) {
  const found = findings(mine.file, mine.settings.question);
  if (message.stage) showStage(message);
  if (message.columns) found.columns = mine.file.contents.columns = message.columns;
  if (message.preview) Object.assign(found, { preview: message.preview, read: mine.read });
  if (message.report) keep(mine, message);
  else if (message.columns || message.preview) render();
  return Boolean(mine.isPreview ? message.preview : message.report);
}

function newJob(isPreview) {
  const file = state.file();
  const title = `${titleOf(question())} of ${file.name}`;
  return {
    file,
    title,
    isPreview,
    settings: values(form),
    contents: Object.fromEntries(inUse(form).map((input) => [input.name, contentOf(input)])),
    caption: `${title}, with ${settingsInWords() || "the default settings"}.`,
    read: howToRead(),
    controller: new AbortController(),
  };
}

async function send({ isPreview }) {
  const mine = newJob(isPreview);
  const { bytes } = mine.file.contents;
  const found = findings(mine.file, question());
  found.failure = null;
  setWork(mine);
  showStage({ stage: "Reading the file" });
  if (!isPreview) byId("cancel").focus();
  try {
    const { body, about } = isPreview ? { body: bytes } : withSecondFile(bytes, form);
    for await (const message of job(body, { ...mine.settings, ...about, name: bytes.name, preview: isPreview }, mine.controller.signal)) {
      // The job ends here and not when its process does, or the page would shift under the pointer a moment later.
      if (work !== mine || receive(mine, message)) break;
    }
  } catch (failure) {
    if (work !== mine) return;
    found.failure = failure;
    if (isPreview) found.read = null;
  }
  if (work !== mine) return;
  setWork(null);
  if (found.failure || !isPreview) announce(mine, found.failure ? "data-error" : "verdict");
  if (!(found.failure && isOnShow(mine))) readIfNeeded();
}

/** A run goes on with the settings that it began with, and the reading waits for it. */
function readIfNeeded() {
  const file = state.file();
  const isUnderWay = work && isOnShow(work) && work.read === howToRead();
  if (isRunning() || isUnderWay || !file.contents.bytes) return;
  if (findings(file, question()).read !== howToRead()) send({ isPreview: true });
  else if (work) setWork(null);
}

async function digestOf(file) {
  const digest = await crypto.subtle.digest("SHA-256", await new Blob([file.name, "\n", file]).arrayBuffer());
  return Array.from(new Uint8Array(digest, 0, DIGEST_BYTES), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** A file that cannot be taken leaves the last one as it was. */
export async function choose([chosen, ...others]) {
  if (others.length) return tell({ error: "The explorer takes one file at a time. Drop just one." });
  if (chosen?.size > offer.most_bytes) return tell({ error: `${chosen.name} is too large. ${offer.too_large}` });
  if (!chosen || !mayStop("read this file")) return;
  const mine = (opening = { before: opening?.before ?? state.file().id });
  notice = {};
  // At once, so that whatever is set from now on is for the new file.
  if (state.file().id !== state.NO_FILE) state.openFile(state.NO_FILE);
  // A copy, since each job sends it anew and the one on disk may change.
  const bytes = await chosen.arrayBuffer().then((buffer) => new File([buffer], chosen.name), () => null);
  const id = bytes && (await digestOf(bytes));
  if (opening !== mine) return;
  opening = null;
  if (!bytes) {
    if (mine.before !== state.NO_FILE) state.openFile(mine.before);
    return tell({ error: `Cannot read ${chosen.name}. A folder of evaluation runs needs the command line.` });
  }
  setWork(null);
  state.openFile(id, bytes);
  readIfNeeded();
}

function goBackTo(id) {
  notice = {};
  state.openFile(id);
  readIfNeeded();
  byId("file").focus();
}

function changeBack() {
  const file = state.file();
  const { contents } = state.resultOf(file.id, question());
  findings(file, question()).failure = null;
  state.setAll(inUse(form).map((input) => [input, contents[input.name]]));
  readIfNeeded();
  byId("verdict").focus();
}

function changed({ target }) {
  if (target.type === "file") {
    if (target.dataset.fills) chooseSecond(target).catch(({ message }) => tell({ error: message }));
    else choose([...target.files]);
    target.value = ""; // so that the same file can be chosen again once it is mended
    return;
  }
  if (target.name !== "question" && !changesReading(target)) return;
  tell({});
  readIfNeeded();
}

export function start() {
  state.onChange(() => state.sectionOf("data").hidden || render()); // the other parts' sliders must stay quick
  form.addEventListener("change", changed);
  form.addEventListener("submit", () => {
    if (!mayStop("start again")) return;
    notice = {};
    send({ isPreview: false });
  });
  byId("cancel").addEventListener("click", () => {
    const wasElsewhere = !isOnShow(work);
    setWork(null);
    tell({ status: "Cancelled." });
    if (wasElsewhere) readIfNeeded();
  });
  byId("change-back").addEventListener("click", changeBack);
  byId("take-over").addEventListener("click", () => {
    state.setAll(state.leftBehind());
    readIfNeeded();
    byId("file").focus();
  });
  addEventListener("beforeunload", (event) => isRunning() && event.preventDefault());
  return () => {
    render();
    readIfNeeded();
  };
}
