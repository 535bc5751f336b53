// Loads the lines of a long file as they are needed, and drops those that are far from view.
// The element #source gets the event "lines" whenever others are loaded.
import { element, onScroll } from "./dom.js";
import { lineAtHeight, loadedLines, rowAt, totalLines } from "./lines.js";
import { showNotice } from "./notice.js";
import { describeFailure, fetchFilePart } from "./version.js";

// Few enough lines to lay out within a frame or two.
const windowLines = 200;
const maxBlocks = 30;
// Loading starts this many screens before the end of what is loaded.
const screensAhead = 3;
// A line can be scrolled to any height if this many are loaded on each side of it.
const marginLines = 120;
const retryAfterMilliseconds = 2000;

/** @type {AbortController | undefined} */
let pending;

/**
 * Fetches some lines in place of any that are on their way. If that fails it tells the reader, and returns nothing.
 * @param {number} from
 * @param {number} to
 */
async function fetchLines(from, to) {
  pending?.abort();
  const request = new AbortController();
  pending = request;
  try {
    const part = await fetchFilePart({ part: "lines", from: String(Math.max(1, from)), to: String(to) }, request.signal);
    pending = undefined;
    return [...part.children];
  } catch (error) {
    if (!request.signal.aborted) {
      showNotice(`No more lines can be loaded. ${describeFailure(error)}`, "Open the file again");
      setTimeout(() => pending === request && (pending = undefined), retryAfterMilliseconds);
    }
    return undefined;
  }
}

/**
 * Makes sure that a line and those around it are on the page, and says whether they are.
 * @param {HTMLElement} source
 * @param {number} line
 */
export async function loadAround(source, line) {
  const { from, to } = loadedLines();
  if (from <= Math.max(1, line - marginLines) && to >= Math.min(totalLines(), line + marginLines)) {
    pending?.abort();
    pending = undefined;
    return true;
  }
  const blocks = await fetchLines(line - windowLines, line + windowLines - 1);
  if (blocks) {
    source.replaceChildren(...blocks);
    source.dispatchEvent(new Event("lines"));
  }
  return rowAt(line) !== null;
}

/**
 * Changes the page without moving the lines in view.
 * @param {() => void} change
 */
function keepingScrollPosition(change) {
  const row = rowAt(lineAtHeight(innerHeight / 2));
  const before = row?.getBoundingClientRect().top ?? 0;
  change();
  const moved = (row?.getBoundingClientRect().top ?? 0) - before;
  if (moved !== 0) {
    scrollBy(0, moved);
  }
}

/** @param {HTMLElement} source */
export function enableInfiniteScroll(source) {
  const load = async () => {
    const { from, to } = loadedLines();
    const box = source.getBoundingClientRect();
    const below = to < totalLines() ? box.bottom - innerHeight : Infinity;
    const above = from > 1 ? -box.top : Infinity;
    if (pending || Math.min(below, above) > screensAhead * innerHeight) {
      return;
    }
    const isDown = below <= above;
    const added = await (isDown ? fetchLines(to + 1, to + windowLines) : fetchLines(from - windowLines, from - 1));
    if (added) {
      keepingScrollPosition(() => {
        const blocks = isDown ? [...source.children] : [...source.children].reverse();
        const surplus = blocks.slice(0, Math.max(0, blocks.length - maxBlocks)).filter(isFarAway);
        surplus.forEach((block) => block.remove());
        source[isDown ? "append" : "prepend"](...added);
      });
      source.dispatchEvent(new Event("lines"));
      requestAnimationFrame(load);
    }
  };
  if (element(".window-links", HTMLElement)) {
    onScroll(load);
    requestAnimationFrame(load);
  }
}

/** @param {Element} lines */
function isFarAway(lines) {
  const box = lines.getBoundingClientRect();
  return Math.max(box.top - innerHeight, -box.bottom) > 2 * screensAhead * innerHeight;
}
