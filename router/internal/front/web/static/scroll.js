// Loads more of a long file as it is scrolled, and drops the lines that are far from view.
import { element, fetchPart, onScroll } from "./dom.js";
import { lineAtHeight, linesURL, loadedLines, rowAt } from "./lines.js";

// Few enough lines to lay out within a frame or two.
const windowLines = 200;
const maxBlocks = 30;
// Loading starts this many screens before the end of what is loaded.
const screensAhead = 3;

/**
 * @param {HTMLElement} source
 * @param {() => void} onChange
 */
export function enableInfiniteScroll(source, onChange) {
  const total = Number(source.dataset.lines);
  const earlier = element("#earlier", HTMLElement);
  const later = element("#later", HTMLElement);
  if (!earlier && !later) {
    return;
  }
  // The scroll offset that the browser remembers may belong to lines that are no longer loaded.
  history.scrollRestoration = "manual";
  let isBusy = false;

  /**
   * Changes the page without moving the lines in view.
   * @param {() => void} change
   */
  const keepingScrollPosition = (change) => {
    const row = rowAt(lineAtHeight(innerHeight / 2));
    const before = row?.getBoundingClientRect().top ?? 0;
    change();
    const moved = (row?.getBoundingClientRect().top ?? 0) - before;
    if (moved !== 0) {
      scrollBy(0, moved);
    }
  };

  /** @param {unknown} error */
  const offerToRetry = (error) => {
    const line = lineAtHeight(innerHeight / 3);
    const notice = Object.assign(document.createElement("span"), { className: "bad", role: "alert" });
    notice.append(`${error instanceof Error ? error.message : error} `);
    const link = Object.assign(document.createElement("a"), { href: `?line=${line}` });
    link.textContent = "Load the page again";
    notice.append(link);
    document.querySelector(".legend")?.replaceWith(notice);
  };

  const load = async () => {
    const { from, to } = loadedLines();
    const box = source.getBoundingClientRect();
    const below = to < total ? box.bottom - innerHeight : Infinity;
    const above = from > 1 ? -box.top : Infinity;
    if (isBusy || Math.min(below, above) > screensAhead * innerHeight) {
      return;
    }
    isBusy = true;
    const isDown = below <= above;
    const [first, last] = isDown ? [to + 1, to + windowLines] : [Math.max(1, from - windowLines), from - 1];
    try {
      const lines = await fetchPart(`?part=lines&from=${first}&to=${last}&tag=${source.dataset.tag}`);
      keepingScrollPosition(() => {
        const blocks = isDown ? [...source.children] : [...source.children].reverse();
        const surplus = blocks.slice(0, Math.max(0, blocks.length - maxBlocks)).filter(isFarAway);
        surplus.forEach((block) => block.remove());
        source[isDown ? "append" : "prepend"](...lines.children);
      });
    } catch (error) {
      offerToRetry(error);
      return;
    }
    onChange();
    isBusy = false;
    requestAnimationFrame(load);
  };

  keepingScrollPosition(() => [earlier, later].forEach((links) => links && (links.hidden = true)));
  onScroll(load);
  // Home and End would otherwise stop at the ends of what is loaded.
  addEventListener("keydown", (event) => {
    const line = { Home: 1, End: total }[event.key];
    if (line && !rowAt(line) && !(event.target instanceof HTMLInputElement)) {
      event.preventDefault();
      location.assign(linesURL(line));
    }
  });
  load();
}

/** @param {Element} lines */
function isFarAway(lines) {
  const box = lines.getBoundingClientRect();
  return Math.max(box.top - innerHeight, -box.bottom) > 2 * screensAhead * innerHeight;
}
