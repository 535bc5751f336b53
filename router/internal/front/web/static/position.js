// The reading position. Each entry of the history keeps its own, so that Back, Forward and reload return to it.
// A browser keeps only a scroll offset, which means nothing once other lines are loaded.
import { currentLine, isInView, lineOf, readingHeight, rowAt, totalLines } from "./lines.js";
import { dismissNotice } from "./notice.js";
import { loadAround } from "./scroll.js";
import { blameParameters, firstSelected, linesURL, readSelection, selectionURL } from "./selection.js";
import { hasSameContent, version } from "./version.js";

/** @typedef {{line: number, top: number, version: string}} Position A line, and its height in the viewport. */

// Browsers limit how often the history may change.
const saveAfterMilliseconds = 150;

let timer = 0;
/** Counts the moves that are under way. Until they end, what is in view is not this entry's position. */
let moves = 0;

/** @returns {Position | undefined} */
function savedPosition() {
  return history.state?.position;
}

function savePosition() {
  clearTimeout(timer);
  timer = 0;
  const line = currentLine();
  const top = Math.round(rowAt(line)?.getBoundingClientRect().top ?? 0);
  if (moves === 0 && (savedPosition()?.line !== line || savedPosition()?.top !== top)) {
    history.replaceState({ position: { line, top, version } }, "");
  }
}

/**
 * @param {HTMLElement} source
 * @param {number} line
 * @param {number} top
 */
async function moveTo(source, line, top) {
  moves++;
  const isLoaded = await loadAround(source, line);
  // A deferred block has its true height only once it is in view, which would move the line again.
  const block = rowAt(line)?.parentElement;
  for (const near of [block?.previousElementSibling, block, block?.nextElementSibling]) {
    near?.classList.remove("deferred");
  }
  scrollBy(0, (rowAt(line)?.getBoundingClientRect().top ?? top) - top);
  moves--;
  if (isLoaded) {
    savePosition();
  }
}

/**
 * Shows this entry's position or, if it has none yet, the line that its URL names.
 * @param {HTMLElement} source
 */
async function showEntry(source) {
  readSelection();
  const saved = savedPosition();
  const nearest = source.querySelector("#nearest");
  const line = Math.min(firstSelected() || (nearest ? lineOf(nearest) : 0), totalLines());
  if (saved && hasSameContent(saved.version)) {
    await moveTo(source, saved.line, saved.top);
  } else if (saved && saved.line > 1) {
    // The server finds the line in the new version.
    const parameters = new URLSearchParams([["line", String(saved.line)], ["version", saved.version]]);
    location.replace(`?${new URLSearchParams([...parameters, ...blameParameters()])}`);
  } else if (firstSelected() > totalLines() && new URL(selectionURL(), location.href).search !== location.search) {
    // The server never sees a fragment, and it knows which forks have the line.
    location.replace(selectionURL());
  } else if (line > 0 && !isInView(line)) {
    await moveTo(source, line, readingHeight());
  } else {
    savePosition();
  }
}

/**
 * Goes to some lines as a link would, but within the version that is on the page.
 * @param {HTMLElement} source
 * @param {number} first
 * @param {number} [last]
 */
export async function goTo(source, first, last = first) {
  savePosition();
  if (first > totalLines()) {
    location.assign(linesURL(first, last));
    return;
  }
  dismissNotice();
  history.pushState(null, "", linesURL(first, last));
  readSelection();
  await moveTo(source, first, readingHeight());
  // Tab goes on from the line.
  rowAt(first)?.querySelector("a")?.focus({ preventScroll: true });
}

/** @param {HTMLElement} source */
export function keepPosition(source) {
  history.scrollRestoration = "manual";
  showEntry(source);
  addEventListener("popstate", () => showEntry(source));
  addEventListener("pageshow", (event) => event.persisted && showEntry(source));
  const saveSoon = () => {
    timer ||= setTimeout(savePosition, saveAfterMilliseconds);
  };
  addEventListener("scroll", saveSoon, { passive: true });
  source.addEventListener("selection", saveSoon);
  // Either may leave the page before the timer ends.
  addEventListener("click", savePosition, { capture: true });
  addEventListener("submit", savePosition, { capture: true });
}
