// The graph viewer. What is open is kept in the address, after the #.

import { Camera } from "./camera.js";
import { arrange } from "./columns.js";
import { drawEdges } from "./edges.js";

const LEGIBLE = 0.75; // the smallest scale at which it starts

const viewer = document.querySelector("[data-viewer]");
const viewport = viewer.querySelector(".viewport");
const stage = viewer.querySelector(".stage");
const camera = new Camera(viewport, stage);
const folds = new Map([...stage.querySelectorAll("[data-key]")].map((fold) => [fold.dataset.key, fold]));
const levels = [".milestone", ".state"].map((level) => [...stage.querySelectorAll(level)]);
const depthButtons = [...viewer.querySelectorAll("[data-depth]")];
let drawnFor = "";

const openKeys = () => [...folds.keys()].filter((key) => folds.get(key).open);
const isAtDepth = (depth) => levels.every((level, at) => at > depth || level.every((fold) => fold.open === at < depth));

function redraw() {
  drawnFor = `${openKeys()}`;
  drawEdges(stage);
  depthButtons.forEach((button, depth) => button.setAttribute("aria-pressed", isAtDepth(depth)));
}

function remember() {
  history.replaceState(null, "", `#${new URLSearchParams(openKeys().map((key) => ["open", key]))}`);
}

function openToDepth(depth) {
  for (const fold of folds.values()) fold.open = false;
  for (const fold of levels.slice(0, depth).flat()) fold.open = true;
}

function openAsAddressed() {
  const wanted = new URLSearchParams(location.hash.slice(1)).getAll("open");
  // A level that holds only one thing would hide the graph behind a needless click.
  if (!wanted.length) openToDepth(levels.filter((level) => level.length === 1).length);
  else for (const [key, fold] of folds) fold.open = wanted.includes(key);
}

/** Lights the present state and action of a guided run, and brings them into sight. */
export function light(stateId, actionId) {
  const state = stateId === "done" ? stage.querySelector(".finish") : folds.get(`state:${stateId}`);
  const action = folds.get(`action:${actionId}`);
  for (const lit of stage.querySelectorAll(".present")) {
    lit.classList.remove("present");
    lit.removeAttribute("aria-current");
    if (lit.matches(".state")) lit.open = false;
  }
  if (!state) return;
  for (const fold of [state, state.closest(".milestone")]) if (fold?.matches("details")) fold.open = true;
  const lit = state.contains(action ?? null) ? [state, action] : [state];
  for (const element of lit) element.classList.add("present");
  state.setAttribute("aria-current", "step");
  redraw();
  for (const element of lit) camera.reveal(element);
}

function layOut() {
  arrange(stage, viewport.clientWidth);
  redraw();
  camera.fit(LEGIBLE, false);
  for (const lit of stage.querySelectorAll(".present")) camera.reveal(lit, false);
}

stage.addEventListener(
  "toggle",
  ({ target }) => {
    if (drawnFor === `${openKeys()}`) return; // this script opened it, and has drawn it
    redraw();
    remember();
    camera.reveal(target);
  },
  { capture: true },
);

viewer.addEventListener("click", ({ target }) => {
  const { depth, camera: move } = target.closest("button")?.dataset ?? {};
  if (move) camera.move(move);
  if (!depth) return;
  openToDepth(Number(depth));
  layOut();
  remember();
});

addEventListener("hashchange", () => {
  if (location.hash === "#main") return; // the link that skips to the content
  openAsAddressed();
  layOut();
});

let laidOutFor = viewport.clientWidth;
new ResizeObserver(() => {
  if (laidOutFor !== viewport.clientWidth) layOut();
  laidOutFor = viewport.clientWidth;
}).observe(viewport);

openAsAddressed();
layOut();
