// Trees of callers, callees, includers and includes. A link to a level's own page opens that level in place.
import { element, fetchPart, linkOf, opensNewTab } from "./dom.js";

/** @param {ParentNode} within */
function makeToggles(within) {
  for (const toggle of within.querySelectorAll("a.expand")) {
    toggle.role = "button";
    toggle.ariaExpanded = "false";
  }
}

/**
 * Fetches the level that a link leads to. A failure becomes a level that says so.
 * @param {HTMLAnchorElement} link
 */
async function fetchLevel(link) {
  link.ariaBusy = "true";
  try {
    const level = await fetchPart(`${link.href}&part=level`);
    makeToggles(level);
    return level;
  } catch (error) {
    const notice = Object.assign(document.createElement("li"), { className: "bad", role: "alert" });
    notice.textContent = error instanceof Error ? error.message : String(error);
    const level = Object.assign(document.createElement("ul"), { className: "failed" });
    level.append(notice);
    return level;
  } finally {
    link.ariaBusy = null;
  }
}

/**
 * @param {HTMLAnchorElement} toggle
 * @param {boolean} isOpen
 */
async function setOpen(toggle, isOpen) {
  const item = toggle.closest("li");
  if (!item || toggle.ariaBusy) {
    return;
  }
  // Opening a level that failed tries it again.
  element(":scope > .failed", HTMLElement, item)?.remove();
  const level = element(":scope > ul", HTMLElement, item);
  if (level) {
    level.hidden = !isOpen;
  } else if (isOpen) {
    item.append(await fetchLevel(toggle));
  }
  toggle.ariaExpanded = String(isOpen);
}

/** @param {HTMLAnchorElement} more */
async function showMore(more) {
  const item = more.closest("li");
  if (!item || more.ariaBusy) {
    return;
  }
  element(":scope > .failed", HTMLElement, item)?.remove();
  const level = await fetchLevel(more);
  if (level.matches(".failed")) {
    item.append(level);
    return;
  }
  const first = element("a.nav-link", HTMLElement, level);
  item.replaceWith(...level.children);
  first?.focus({ preventScroll: true });
}

/**
 * The arrows work as in a file manager's tree. Returns whether the key was one of the tree's.
 * @param {HTMLElement} graph
 * @param {HTMLAnchorElement} focused
 * @param {string} key
 */
function navigate(graph, focused, key) {
  const item = focused.closest("li") ?? graph;
  const rows = [...graph.querySelectorAll("a.nav-link")].filter((row) => row.checkVisibility());
  const at = rows.findIndex((row) => row.closest("li") === item);
  const toggle = element(":scope > .row a.expand", HTMLAnchorElement, item);
  const isOpen = toggle?.ariaExpanded === "true";
  /** @param {Element | null | undefined} row */
  const focus = (row) => row instanceof HTMLElement && row.focus();
  if (toggle && (key === " " || key === (isOpen ? "ArrowLeft" : "ArrowRight"))) {
    setOpen(toggle, !isOpen);
  } else if (key === "ArrowLeft") {
    focus(item.parentElement?.closest("li")?.querySelector("a.nav-link"));
  } else if (key === "ArrowRight") {
    focus(item.querySelector(":scope > ul a.nav-link"));
  } else if (at >= 0 && (key === "ArrowDown" || key === "ArrowUp")) {
    focus(rows[key === "ArrowDown" ? at + 1 : at - 1]);
  } else {
    return false;
  }
  return true;
}

/**
 * How many rows a level shows, and which of them are open, by index.
 * @typedef {{rows: number, open: Record<number, Level>}} Level
 */

const graph = element(".graph", HTMLElement);

/** @param {Element} list */
const rowsOf = (list) => [...list.querySelectorAll(":scope > li:has(> .row)")];

/**
 * @param {Element | null | undefined} [list]
 * @returns {Level | undefined}
 */
export function openLevels(list = graph?.querySelector("ul")) {
  if (!list) {
    return undefined;
  }
  /** @type {Level} */
  const level = { rows: rowsOf(list).length, open: {} };
  rowsOf(list).forEach((row, index) => {
    const below = openLevels(row.querySelector(":scope > ul:not([hidden], .failed)"));
    if (below) {
      level.open[index] = below;
    }
  });
  return level;
}

/**
 * @param {Level | undefined} level
 * @param {Element | null | undefined} [list]
 * @returns {Promise<void>}
 */
export async function reopenLevels(level, list = graph?.querySelector("ul")) {
  if (!level || !list) {
    return;
  }
  const nextPage = () => element(":scope > li:not(:has(.failed)) > a.more:not([aria-busy])", HTMLAnchorElement, list);
  for (let more = nextPage(); more && rowsOf(list).length < level.rows; more = nextPage()) {
    await showMore(more);
  }
  const reopened = rowsOf(list).map(async (row, index) => {
    const toggle = element(":scope > .row a.expand", HTMLAnchorElement, row);
    if (toggle && level.open[index]) {
      await setOpen(toggle, true);
      await reopenLevels(level.open[index], row.querySelector(":scope > ul"));
    }
  });
  await Promise.all(reopened);
}

if (graph) {
  makeToggles(graph);
  graph.addEventListener("click", (event) => {
    const link = linkOf(event, "a.expand, a.more");
    if (!link || opensNewTab(event)) {
      return;
    }
    event.preventDefault();
    if (link.matches(".more")) {
      showMore(link);
    } else {
      setOpen(link, link.ariaExpanded !== "true");
    }
  });
  graph.addEventListener("keydown", (event) => {
    const focused = linkOf(event, "a");
    const isModified = event.ctrlKey || event.metaKey || event.altKey || event.shiftKey;
    if (focused && !isModified && navigate(graph, focused, event.key)) {
      event.preventDefault();
    }
  });
}
