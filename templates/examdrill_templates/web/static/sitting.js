// What a script adds to a sitting's forms: saving as you type, and changing the page in place.

import { announce } from "./announcing.js";
import { startClock } from "./clock.js";
import { reachable } from "./shell.js";

const SAVE_MS = 350;
const RETRY_MS = 3000;

const work = () => document.getElementById("work");
const reference = (fold) => `${location.pathname.split("/")[2]} ${fold.id}`;

// Each request needs the stamps that the one before it brings back, so they go one at a time.
let queue = Promise.resolve();
const inTurn = (task) => (queue = queue.catch(() => {}).then(task));

let edits = 0;
let savedEdits = 0;
let timer = null;
let isSending = false;

const isUnsaved = () => edits !== savedEdits || document.querySelector("[data-unsaved]");

async function post(form, action) {
  const body = new URLSearchParams(new FormData(form));
  body.set("do", action);
  const response = await fetch(form.action, { method: "POST", body }).catch(() => null);
  if (response && response.status !== 403) return response;
  await reachable();
  return null;
}

function saveSoon(delay = SAVE_MS) {
  timer ??= setTimeout(() => inTurn(save), delay);
}

async function save() {
  clearTimeout(timer);
  timer = null;
  const [form, sent] = [work(), edits];
  if (sent === savedEdits) return;
  const response = await post(form, "autosave");
  const isReceipt = response?.headers.get("Content-Type") === "application/json";
  const receipt = isReceipt && (await response.json().catch(() => null));
  if (!receipt) {
    for (const said of form.querySelectorAll(".saved")) said.textContent = "Not saved yet";
    if (response?.status === 409 || response?.redirected) await show(response, sent);
    else saveSoon(RETRY_MS);
    return;
  }
  savedEdits = sent;
  for (const answer of form.querySelectorAll(".answer")) {
    showReceipt(answer, receipt.parts[answer.dataset.label]);
  }
  const place = form.querySelector(".map [aria-current]");
  if (place) place.dataset.progress = place.querySelector(".progress").textContent = receipt.progress;
}

function showReceipt(answer, { stamp, clash, unread, echo }) {
  const find = (selector) => answer.parentElement.querySelector(selector);
  find("[name$='.stamp']").value = stamp;
  find(".echo").textContent = echo && `Read as ${echo}`;
  find(".saved").textContent = clash || !find("textarea")?.value ? "" : "Saved";
  find(".unread")?.toggleAttribute("hidden", !unread);
  if (clash && find(".clash").hidden) announce(find(".clash").firstChild.textContent);
  find(".clash").hidden = !clash;
  answer.toggleAttribute("data-unsaved", clash);
}

/** Whether the browser is leaving for another page. `sent` counts the edits that were posted. */
async function show(response, sent) {
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok && !page.querySelector(".sitting")) {
    complain(page.querySelector("main .lead")?.textContent ?? "The server did not take that.");
    return false;
  }
  savedEdits = edits = sent;
  if (response.redirected && new URL(response.url).pathname !== location.pathname) {
    for (const answer of document.querySelectorAll(".answer")) delete answer.dataset.unsaved;
    location.assign(response.url);
    return true;
  }
  const [top, typingIn] = [scrollY, document.activeElement.closest(".answer [name]")?.name];
  document.body.className = page.body.className;
  document.querySelector("main").replaceChildren(...page.querySelector("main").childNodes);
  arrange();
  scrollTo(0, top);
  const news = document.querySelector("[data-news]");
  // Where the page names nothing but its heading, the learner stays in the box that they were in.
  const focus =
    document.querySelector("[autofocus]:not(h1)") ??
    document.getElementsByName(typingIn)[0] ??
    document.querySelector("h1");
  focus.focus({ preventScroll: true });
  for (const each of [focus.closest(".part") ?? focus, news ?? focus]) {
    each.scrollIntoView({ block: "nearest" });
  }
  if (news && news !== focus) announce(news.textContent);
  return false;
}

/** The page stays, so that nothing typed is lost. */
function complain(message) {
  document.querySelector(".complaint")?.remove();
  const notice = document.createElement("p");
  notice.className = "notice wrong complaint";
  notice.role = "alert";
  notice.textContent = `${message} What you have typed is still here.`;
  work().querySelector(".actions").before(notice);
  notice.scrollIntoView({ block: "nearest" });
}

function send(form, action) {
  if (isSending) return;
  isSending = true;
  form.ariaBusy = "true";
  inTurn(async () => {
    let isLeaving = false;
    try {
      const sent = edits;
      const response = form.isConnected && (await post(form, action));
      isLeaving = response && (await show(response, sent));
    } finally {
      // The page may stay, as it does if the learner stops the loading.
      if (isLeaving) setTimeout(() => (isSending = false), RETRY_MS);
      else isSending = false;
      form.ariaBusy = null;
    }
  });
}

// A pane stays in sight beside a longer one. If it is taller than the window, its foot does.
const panes = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    target.style.setProperty("--height", `${target.offsetHeight}px`);
  }
});

function arrange() {
  panes.disconnect();
  for (const pane of document.querySelectorAll(".pane")) panes.observe(pane);
  for (const fold of document.querySelectorAll(".reference details")) {
    const wanted = sessionStorage.getItem(reference(fold));
    if (wanted) fold.open = wanted === "true";
    fold.firstElementChild.onclick = () => sessionStorage.setItem(reference(fold), !fold.open);
  }
}

document.addEventListener("submit", (event) => {
  if (event.target !== work()) return;
  event.preventDefault();
  send(event.target, event.submitter?.value ?? "save");
});

// By a double click's second half, another button may be under the pointer.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("main button")) event.preventDefault();
});

document.addEventListener("input", ({ target }) => {
  const answer = target.closest(".answer");
  if (!answer) return;
  if (target.checked && target.type === "checkbox") {
    const rivals = "alone" in target.dataset ? ":not([data-alone])" : "[data-alone]";
    for (const box of answer.querySelectorAll(`[type="checkbox"]${rivals}`)) box.checked = false;
  }
  answer.querySelector(".note")?.remove();
  answer.querySelector(".saved").textContent = "";
  edits += 1;
  saveSoon();
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isChord = event.ctrlKey || event.metaKey;
  if (key === "Enter" && event.repeat && !target.matches("textarea")) {
    event.preventDefault();
  } else if (key === "Enter" && isChord && target.matches("textarea")) {
    target.form.querySelector("button").click();
  } else if (/^\S$/.test(key) && !isChord && !event.altKey) {
    // From the heading or a verdict, typing goes to the first answer. A letter picks an option.
    const answer = target.matches("[tabindex='-1']")
      ? document.querySelector(".answer")
      : target.closest(".options");
    const options = [...(answer?.querySelectorAll(".options input") ?? [])];
    const option = options.find((each) => each.value === key.toUpperCase());
    (option ?? answer?.querySelector("textarea, input:not([type])"))?.focus();
    option?.click();
  }
});

addEventListener("beforeunload", (event) => {
  if (!isUnsaved()) return;
  inTurn(save);
  event.preventDefault();
});

// A link waits for the last of the typing, which spares the learner the browser's question.
document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]:not([href^='#'], [download])");
  if (!link || edits === savedEdits || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  await inTurn(save);
  if (await reachable()) location.assign(link.href);
});

// A page that the browser kept whole would show the sitting as it once stood.
addEventListener("pageshow", (event) => event.persisted && location.reload());
document.addEventListener("reconnected", () => inTurn(save));

arrange();
startClock({
  beforeTimeIsUp: () => inTurn(save),
  whenStopped: (root) =>
    inTurn(async () => {
      await save();
      if (!isSending && !isUnsaved() && work()) location.replace(root);
    }),
});
