// The names in a file: highlights those equal to the hovered one, previews definitions, and marks unreferenced ones.
import { element, fetchOK, fetchPart, linkOf, onScroll } from "./dom.js";
import { lineAtHeight, lineOf, rowAt } from "./lines.js";

const nameLinks = 'code a[href^="?at="]';
const peekAfterMilliseconds = 400;
const leaveAfterMilliseconds = 200;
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
export function previewDefinitions(source) {
  let timer = 0;
  let pending = new AbortController();
  const close = () => {
    clearTimeout(timer);
    pending.abort();
    element("#peek", HTMLElement)?.remove();
  };

  /** @param {HTMLAnchorElement} name */
  const open = async (name) => {
    close();
    pending = new AbortController();
    const card = await fetchPart(`${name.search}&part=peek`, pending.signal).catch(() => null);
    if (!card) {
      return;
    }
    document.body.append(card);
    const box = name.getBoundingClientRect();
    const fitsBelow = box.bottom + card.offsetHeight + 40 < innerHeight;
    const above = box.top - card.offsetHeight - 4;
    card.style.top = `${scrollY + (fitsBelow || above < 0 ? box.bottom + 4 : above)}px`;
    card.style.left = `${Math.max(8, Math.min(box.left - 12, document.body.clientWidth - card.offsetWidth - 8))}px`;
    card.addEventListener("pointerenter", () => clearTimeout(timer));
    card.addEventListener("pointerleave", close);
  };

  source.addEventListener("pointerover", (event) => {
    const name = event.pointerType === "mouse" && event.buttons === 0 ? linkOf(event, nameLinks) : null;
    clearTimeout(timer);
    pending.abort();
    timer = name ? setTimeout(() => open(name), peekAfterMilliseconds) : setTimeout(close, leaveAfterMilliseconds);
  });
  source.addEventListener("pointerdown", close);
  addEventListener("keydown", (event) => event.key === "Escape" && close());
  addEventListener("scroll", close, { passive: true });
}

/**
 * Returns a function to call when lines have been added.
 * @param {HTMLElement} source
 */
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
        const url = `?part=unreferenced&from=${from}&to=${from + rangeLines - 1}`;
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
  schedule();
  return schedule;
}
