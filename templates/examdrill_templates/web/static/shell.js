// Every page's script. It says when the server has gone, and holds a form back until it returns.

const PULSE_MS = 3000;
const PATIENCE_MS = 10000;
const GONE =
  "The server has stopped. Keep this tab open, and run “examdrill web” again: " +
  "the page will carry on, with all that you have typed.";
const LOCKED_OUT =
  "The server has been started again. Open the new address that it printed in another tab, " +
  "and this page will carry on.";

const notice = document.getElementById("connection");

/** Whether the server answers. When it does so again, the document gets a `reconnected` event. */
export async function reachable() {
  const trouble = await fetch("/alive", { signal: AbortSignal.timeout(PATIENCE_MS) }).then(
    (response) => (response.ok ? "" : LOCKED_OUT),
    () => GONE,
  );
  if (trouble !== notice.textContent) {
    notice.textContent = trouble;
    if (!trouble) document.dispatchEvent(new Event("reconnected"));
  }
  return !trouble;
}

const pulse = () => document.hidden || reachable();
setInterval(pulse, PULSE_MS);
document.addEventListener("visibilitychange", pulse);
addEventListener("focus", pulse);

// A form that was sent to no server would be replaced by the browser's error page.
let cleared = null;
addEventListener("submit", async (event) => {
  const form = event.target;
  if (event.defaultPrevented || form === cleared || form.method === "dialog") return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  if (!(await reachable())) {
    form.ariaBusy = null;
    return;
  }
  cleared = form;
  form.requestSubmit(event.submitter);
  cleared = null;
  // The page may stay, as it does if the learner stops the loading.
  setTimeout(() => (form.ariaBusy = null), PULSE_MS);
});

addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
});

addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]:not([href^='#'])");
  if (!link || !notice.textContent || event.defaultPrevented) return;
  event.preventDefault();
  if (await reachable()) link.click();
});
