// Shows a sitting's clock, and tells the server that someone is there. The server keeps the time.

import { announce } from "./announcing.js";

const TICK_MS = 2000;
const DRAW_MS = 250;
const LOW_SECONDS = 300;
const WARNINGS = [
  [600, "Ten minutes are left."],
  [60, "One minute is left."],
];

const clock = () => document.querySelector(".clock");

function duration(seconds) {
  const [minutes, rest] = [Math.floor(seconds / 60), String(seconds % 60).padStart(2, "0")];
  if (minutes < 60) return `${minutes}:${rest}`;
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}:${rest}`;
}

export function startClock({ beforeTimeIsUp, whenStopped }) {
  if (!clock()) return;
  let left = Number(clock().dataset.left);
  let deadline = performance.now() + 1000 * left;
  let isCutOff = false;

  async function tick() {
    const { root, shown } = clock()?.dataset ?? {};
    if (!root) return;
    const body = new URLSearchParams({ shown: document.hidden ? "" : shown });
    if (isCutOff) body.set("reconnected", "");
    const told = await fetch(`${root}/tick`, { method: "POST", body })
      .then((response) => response.json())
      .catch(() => null);
    isCutOff = !told;
    if (told) deadline = performance.now() + 1000 * told.left;
    if (told && !told.running) await whenStopped(root);
    setTimeout(tick, TICK_MS);
  }

  function draw() {
    const timer = clock()?.querySelector("[role='timer']");
    if (!timer || isCutOff) return;
    const before = left;
    left = Math.max(0, (deadline - performance.now()) / 1000);
    timer.textContent = duration(Math.round(left));
    clock().classList.toggle("low", left < LOW_SECONDS);
    for (const [at, warning] of WARNINGS) if (left <= at && at < before) announce(warning);
    if (left < 1) beforeTimeIsUp();
  }

  setTimeout(tick, TICK_MS);
  setInterval(draw, DRAW_MS);
}
