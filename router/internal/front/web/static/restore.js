// Back, Forward and a reload bring back what the reader had opened, and then the scroll position. A browser alone
// cannot, since it scrolls before the parts of a page have loaded. The history entry holds only numbers.
import { openLevels, reopenLevels } from "./graph.js";
import { loadParts, openedParts } from "./parts.js";
import { runPatchForm } from "./presence.js";

/**
 * @typedef {object} View
 * @property {number[]} parts
 * @property {import("./graph.js").Level | undefined} levels
 * @property {boolean[]} details
 * @property {number} top
 */

const saveDelay = 250;
const allDetails = () => [...document.querySelectorAll("main details")].filter((e) => e instanceof HTMLDetailsElement);

function save() {
  /** @type {View} */
  const view = { parts: openedParts(), levels: openLevels(), details: allDetails().map((e) => e.open), top: scrollY };
  history.replaceState({ ...history.state, view }, "");
}

let hasMoved = false;
let isRestored = false;
let timer = 0;
for (const type of ["wheel", "keydown", "pointerdown"]) {
  addEventListener(type, () => (hasMoved = true), { passive: true });
}

function saveSoon() {
  clearTimeout(timer);
  if (hasMoved || isRestored) {
    timer = setTimeout(save, saveDelay);
  }
}
addEventListener("scroll", saveSoon, { passive: true });
addEventListener("keydown", saveSoon);
addEventListener("toggle", saveSoon, { capture: true });
// A click may leave the page before a timer fires. One that a script took opens something, which takes a moment.
addEventListener("click", (event) => {
  clearTimeout(timer);
  save();
  if (event.defaultPrevented) {
    saveSoon();
  }
});

/** A link to a file of a diff opens it, if it is collapsed. */
function openTarget() {
  const target = document.querySelector(":target > details");
  if (target instanceof HTMLDetailsElement) {
    target.open = true;
  }
}
addEventListener("hashchange", openTarget);
openTarget();

/** @type {View | undefined} */
const view = history.state?.view;
await Promise.all([loadParts(view?.parts ?? []), reopenLevels(view?.levels), runPatchForm()]);
if (view && !hasMoved) {
  if (view.details.length === allDetails().length) {
    allDetails().forEach((details, i) => (details.open = view.details[i]));
  }
  scrollTo(0, view.top);
} else if (!hasMoved) {
  document.querySelector(":target")?.scrollIntoView();
}
isRestored = true;
