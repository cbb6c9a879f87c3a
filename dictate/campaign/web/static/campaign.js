"use strict";

const RETRY_MS = 2000;
const $ = (selector) => document.querySelector(selector);

// Forms are sent from here so that a refusal, or a server that is down, loses nothing that was entered.
// The server counts an answer once however often it arrives.
async function send(form) {
  const say = (text) => (form.querySelector("output").textContent = text);
  form.dataset.sending = "";
  say(form.enctype === "multipart/form-data" ? "Importing…" : "");
  for (;;) {
    const request = { method: "POST", body: new FormData(form), headers: { Accept: "text/plain" } };
    const response = await fetch(form.action, request).catch(() => null);
    if (response?.ok) {
      sessionStorage.removeItem(location.pathname);
      return form.dataset.send === "stay" ? location.reload() : location.assign(response.url);
    }
    const reason = response ? await response.text() : "The server does not answer.";
    if (form.dataset.send !== "retry" || response?.status < 500) {
      delete form.dataset.sending;
      return say(reason);
    }
    say(`Not saved yet, still trying. ${reason}`);
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

function gradeByDigits(form) {
  const scales = [...form.querySelectorAll("fieldset")].map((scale) => [...scale.querySelectorAll("input")]);
  const focus = (scale) => (scale.find((grade) => grade.checked) ?? scale[0]).focus();
  focus(scales[0]);
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    const at = Math.max(0, scales.findIndex((scale) => scale.includes(document.activeElement)));
    // By position too, as AZERTY keyboards need Shift for digits.
    const digit = /^\d$/.test(event.key) ? event.key : /^Digit(\d)$/.exec(event.code)?.[1];
    const grade = scales[at][digit - 1];
    if (grade) {
      grade.checked = true;
      focus(scales[at + 1] ?? scales[at]);
    } else if (event.key === "Backspace") focus(scales[Math.max(0, at - 1)]);
  });
}

// Counts the time between signs of work, each gap up to the idle limit, and none while the page is left.
function timeEditing(form) {
  const { edited, seconds } = form.elements;
  const limit = Number(seconds.dataset.idle);
  let last = document.hasFocus() ? performance.now() : null;
  const gap = () => (last === null || "sending" in form.dataset ? 0 : (performance.now() - last) / 1000);
  const total = () => Number(seconds.value) + Math.min(gap(), limit);
  const count = (goOn) => {
    if ("sending" in form.dataset) return;
    seconds.value = total().toFixed(3);
    last = goOn ? performance.now() : null;
    sessionStorage.setItem(location.pathname, JSON.stringify(Object.fromEntries(new FormData(form))));
  };
  for (const sign of ["keydown", "input", "pointerdown", "wheel", "submit"]) addEventListener(sign, () => count(true), true);
  addEventListener("focus", () => count(true));
  addEventListener("blur", () => count(false));
  addEventListener("pagehide", () => count(false));
  const show = () => ($("#clock").textContent = `${Math.floor(total())} s${last === null || gap() > limit ? ", paused" : ""}`);
  show();
  setInterval(show, 500);
  edited.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    if (!event.repeat) form.requestSubmit();
  });
  edited.focus();
}

function timeReading(form) {
  const step = (name) => {
    for (const section of form.querySelectorAll("section")) section.hidden = section.id !== name;
    if (name === "correcting") timeEditing(form);
    else $(`#${name} button`).focus();
  };
  let started;
  $("#ready button").onclick = () => {
    step("reading");
    started = performance.now();
  };
  $("#reading button").onclick = () => {
    form.elements.reading_s.value = (Math.max(1, performance.now() - started) / 1000).toFixed(3);
    step("correcting");
  };
  step(form.elements.reading_s.value ? "correcting" : "ready");
}

// Reloads the page once the work that it is waiting for has ended.
async function watch() {
  const status = await fetch($("[data-waiting]").dataset.waiting).catch(() => null);
  if (status?.ok && !(await status.json()).running) location.reload();
  else setTimeout(watch, RETRY_MS / 2);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  const warning = event.submitter?.dataset.confirm;
  if (warning && !confirm(warning)) return event.preventDefault();
  if (!("send" in form.dataset)) return;
  event.preventDefault();
  if (!("sending" in form.dataset)) send(form);
});
document.addEventListener("keydown", (event) => {
  if (event.altKey && event.key === "ArrowUp") $("a[rel=prev]")?.click();
});
addEventListener("pageshow", (event) => event.persisted && location.reload());
for (const button of document.querySelectorAll("[data-copy]")) {
  button.onclick = () => {
    button.previousElementSibling.select();
    if (document.execCommand("copy")) button.textContent = "Copied"; // the clipboard API needs HTTPS
  };
}

const editor = $("textarea[name=edited]")?.form;
if (editor) {
  const draft = JSON.parse(sessionStorage.getItem(location.pathname)) ?? {};
  for (const [name, value] of Object.entries(draft)) editor.elements[name].value = value;
  (editor.elements.reading_s ? timeReading : timeEditing)(editor);
}
if ($("#grading")) gradeByDigits($("#grading"));
if ($("[data-waiting]")) setTimeout(watch, RETRY_MS / 2);
