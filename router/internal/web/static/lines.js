// Finds the lines of the file on the page.
import { element } from "./dom.js";

/** @param {number} line */
export function rowAt(line) {
  return document.getElementById(`L${line}`);
}

/** @param {Element} inRow */
export function lineOf(inRow) {
  return Number(inRow.closest(".window > div")?.id.slice(1));
}

/** The first and the last line that are loaded. */
export function loadedLines() {
  const first = element(".window:first-child", HTMLElement);
  const last = element(".window:last-child", HTMLElement);
  return { from: Number(first?.dataset.from), to: Number(last?.dataset.to) };
}

/**
 * The loaded line that is nearest to a height in the viewport.
 * @param {number} y
 */
export function lineAtHeight(y) {
  let { from, to } = loadedLines();
  while (from < to) {
    const middle = Math.floor((from + to) / 2);
    if ((rowAt(middle)?.getBoundingClientRect().bottom ?? 0) > y) {
      to = middle;
    } else {
      from = middle + 1;
    }
  }
  return from;
}

/** The line where a link puts the one that it leads to: a third of the way down. */
export function lineBeingRead() {
  return scrollY < 100 ? loadedLines().from : lineAtHeight(innerHeight / 3);
}
