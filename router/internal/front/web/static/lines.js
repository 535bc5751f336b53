// Finds the lines of the file on the page.
import { element } from "./dom.js";

/** @param {number} line */
export function rowAt(line) {
  return document.getElementById(`L${line}`);
}

/** @param {Element} inRow */
export function lineOf(inRow) {
  return Number(inRow.closest(".block > div")?.id.slice(1));
}

export function totalLines() {
  return Number(element("#source", HTMLElement)?.dataset.lines);
}

/** The first and the last line that are loaded. */
export function loadedLines() {
  const first = element(".block:first-child", HTMLElement);
  const last = element(".block:last-child", HTMLElement);
  return { from: Number(first?.dataset.from), to: Number(last?.dataset.to) };
}

/**
 * The loaded line that is nearest to a height in the viewport.
 * @param {number} y
 */
export function lineAtHeight(y) {
  // Asking for the place of a line in another block would make the browser lay that out.
  const blocks = [...document.querySelectorAll(".block")];
  const block = blocks.find((candidate) => candidate.getBoundingClientRect().bottom > y) ?? blocks.at(-1);
  let from = Number(block?.getAttribute("data-from"));
  let to = Number(block?.getAttribute("data-to"));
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

/** @param {number} line */
export function isInView(line) {
  const box = rowAt(line)?.getBoundingClientRect();
  const covered = Math.max(0, element(".file-head", HTMLElement)?.getBoundingClientRect().bottom ?? 0);
  return box !== undefined && box.bottom > covered && box.top < innerHeight;
}

/** The height at which a link puts its line. code.css has it as a scroll margin. */
export function readingHeight() {
  return Math.round(innerHeight * 0.32);
}

/** The selected line if that is in view, or else the one where a link would put it. */
export function currentLine() {
  const selected = document.querySelector(".block > .selected");
  if (selected && isInView(lineOf(selected))) {
    return lineOf(selected);
  }
  return scrollY < 100 ? loadedLines().from : lineAtHeight(readingHeight() + 2);
}
