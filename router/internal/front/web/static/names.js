// The names in a file: those alike, a look at where one leads, and those that nothing refers to.
import { element, fetchOK, fetchPart, linkOf, onScroll } from "./dom.js";
import { lineAtHeight, lineOf, rowAt } from "./lines.js";

const nameLinks = 'code a[href^="?at="]';
const peekAfterMilliseconds = 400;
const leaveAfterMilliseconds = 200;
// Whether a definition is referred to costs a search, so it is asked only for the lines that the reader rests on.
const restMilliseconds = 250;
const stretchLines = 100;

/** @param {HTMLElement} source */
export function markAlikeNames(source) {
  source.addEventListener("pointerover", (event) => {
    const name = linkOf(event, nameLinks);
    for (const other of source.querySelectorAll(".alike")) {
      other.classList.remove("alike");
    }
    if (!name) {
      return;
    }
    for (let line = lineOf(name) - stretchLines; line < lineOf(name) + stretchLines; line++) {
      for (const other of rowAt(line)?.querySelectorAll(nameLinks) ?? []) {
        other.classList.toggle("alike", other.textContent === name.textContent);
      }
    }
  });
}

/** @param {HTMLElement} source */
export function peekAtNames(source) {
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
    card.style.top = `${scrollY + (fitsBelow ? box.bottom + 4 : box.top - card.offsetHeight - 4)}px`;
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
  /** @type {Map<number, string[]>} The places in each stretch of lines that has been asked about. */
  const stretches = new Map();
  let timer = 0;

  /** @param {string[]} places */
  const mark = (places) => {
    for (const place of places) {
      const name = rowAt(Number.parseInt(place))?.querySelector(`a[href="?at=${place}"]`);
      name?.classList.add("unreferenced");
      name?.setAttribute("aria-description", "unreferenced");
    }
  };

  const ask = async () => {
    const [first, last] = [0, innerHeight].map((y) => Math.floor((lineAtHeight(y) - 1) / stretchLines));
    for (let stretch = first; stretch <= last; stretch++) {
      const from = stretch * stretchLines + 1;
      const defines = [...source.querySelectorAll(".definition")].some((name) => Math.floor((lineOf(name) - 1) / stretchLines) === stretch);
      if (defines && !stretches.has(stretch)) {
        stretches.set(stretch, []);
        const response = await fetchOK(`?part=unreferenced&from=${from}&to=${from + stretchLines - 1}`).catch(() => null);
        stretches.set(stretch, (await response?.json()) ?? []);
      }
      mark(stretches.get(stretch) ?? []);
    }
  };

  const schedule = () => {
    clearTimeout(timer);
    timer = setTimeout(ask, restMilliseconds);
  };
  onScroll(schedule);
  schedule();
  return schedule;
}
