// The names in a file: highlights those equal to the hovered one, and marks unreferenced ones.
import { fetchOK, linkOf, onScroll } from "./dom.js";
import { lineAtHeight, lineOf, rowAt } from "./lines.js";
import { version } from "./version.js";

export const nameLinks = 'code a[href^="?at="]';
// Checking a definition for references costs a search, so it is done only once the reader stops scrolling.
const idleMilliseconds = 250;
const rangeLines = 100;

/** @param {HTMLElement} source */
export function highlightSameNames(source) {
  source.addEventListener("pointerover", (event) => {
    const name = linkOf(event, nameLinks);
    for (const other of source.querySelectorAll(".same-name")) {
      other.classList.remove("same-name");
    }
    if (!name) {
      return;
    }
    for (let line = lineOf(name) - rangeLines; line < lineOf(name) + rangeLines; line++) {
      for (const other of rowAt(line)?.querySelectorAll(nameLinks) ?? []) {
        other.classList.toggle("same-name", other.textContent === name.textContent);
      }
    }
  });
}

/** @param {HTMLElement} source */
export function markUnreferenced(source) {
  /** @type {Map<number, string[]>} The unreferenced positions in each range of lines that has been requested. */
  const ranges = new Map();
  let timer = 0;

  /** @param {string[]} positions */
  const mark = (positions) => {
    for (const position of positions) {
      const name = rowAt(Number.parseInt(position))?.querySelector(`a[href="?at=${position}"]`);
      name?.classList.add("unreferenced");
      name?.setAttribute("aria-description", "unreferenced");
    }
  };

  /** @param {number} line */
  const rangeOf = (line) => Math.floor((line - 1) / rangeLines);

  const request = async () => {
    const [first, last] = [0, innerHeight].map((y) => rangeOf(lineAtHeight(y)));
    for (let range = first; range <= last; range++) {
      const from = range * rangeLines + 1;
      const defines = [...source.querySelectorAll(".definition")].some((name) => rangeOf(lineOf(name)) === range);
      if (defines && !ranges.has(range)) {
        ranges.set(range, []);
        const url = `?part=unreferenced&from=${from}&to=${from + rangeLines - 1}&version=${version}`;
        const response = await fetchOK(url).catch(() => null);
        ranges.set(range, (await response?.json()) ?? []);
      }
      mark(ranges.get(range) ?? []);
    }
  };

  const schedule = () => {
    clearTimeout(timer);
    timer = setTimeout(request, idleMilliseconds);
  };
  onScroll(schedule);
  source.addEventListener("lines", schedule);
  schedule();
}
