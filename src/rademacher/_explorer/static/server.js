// Asking the library. Nothing on the page works out a statistic for itself.

import { outline } from "./forms.js";

const GONE = "The explorer does not answer. If it was stopped, start it again with: rademacher explore";

const refused = ({ error, fields }) => Object.assign(new Error(error), { fields });

async function post(path, body, signal) {
  const response = await fetch(`/api/${path}`, { method: "POST", body, signal }).catch(() => {
    throw new Error(GONE);
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ error: "The explorer failed. Its terminal says why." }));
  throw refused(refusal);
}

export const ask = async (name, question = {}) => (await post(name, JSON.stringify(question))).json();

/** A function that asks the form's present question. While one is out, only the newest waits behind it. */
export function live(form, name, question, draw) {
  const error = form.querySelector(".error");
  let waiting = false;
  return async function refresh() {
    waiting = true;
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    while (waiting) {
      waiting = false;
      try {
        const asked = question();
        draw(await ask(name, asked), asked);
        error.textContent = "";
        outline(form, []);
      } catch (failure) {
        error.textContent = failure.message;
        outline(form, failure.fields ?? []);
      }
    }
    form.ariaBusy = "false";
  };
}

/** Each message of a job on a file, as it comes. Aborting the signal ends the job. */
export async function* job(file, settings, signal) {
  const response = await post(`job?settings=${encodeURIComponent(JSON.stringify(settings))}`, file, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const { value, done } = await reader.read().catch(() => {
      throw new Error(GONE);
    });
    if (done) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop();
    for (const message of lines.filter(Boolean).map((line) => JSON.parse(line))) {
      if (message.error) throw refused(message);
      yield message;
    }
  }
}
