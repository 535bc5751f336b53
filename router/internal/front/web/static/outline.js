// The outline beside a file: its filter, and the entry that is being read.
// The server filters, because the page has only some entries of a long outline.
import { element, linkOf, onScroll, opensNewTab } from "./dom.js";
import { currentLine } from "./lines.js";
import { centreInPanel } from "./panels.js";
import { goTo } from "./position.js";
import { describeFailure, fetchFilePart } from "./version.js";

const filterAfterMilliseconds = 100;
const loadAfterMilliseconds = 200;

/**
 * The list that is shown, with the lines that it covers and those of each entry.
 * @param {HTMLElement} panel
 */
function readList(panel) {
  /** @param {HTMLElement | null} holder */
  const spanOf = (holder) => {
    const [first, last] = (holder?.dataset.span ?? "1-Infinity").split("-").map(Number);
    return { first, last };
  };
  const entries = [...panel.querySelectorAll("a")].map((link) => ({ link, ...spanOf(link) }));
  return { entries, ...spanOf(element("ul", HTMLElement, panel)) };
}

/** @param {unknown} error */
function listOfFailure(error) {
  const list = Object.assign(document.createElement("ul"), { className: "entries" });
  list.append(Object.assign(document.createElement("li"), { className: "muted", textContent: describeFailure(error) }));
  return list;
}

/** @param {HTMLElement} source */
export function setUpOutline(source) {
  const panel = element("#outline", HTMLElement);
  const filter = element("#outline-filter", HTMLInputElement);
  if (!panel || !filter) {
    return;
  }
  let list = readList(panel);
  let timer = 0;
  let pending = new AbortController();

  const markCurrent = () => {
    const line = currentLine();
    const started = list.entries.filter((entry) => entry.first <= line);
    // Entries are in the file's order, so the last that holds the line is the innermost.
    const current = started.filter((entry) => line <= entry.last).at(-1)?.link;
    if (!current?.ariaCurrent) {
      panel.querySelector("[aria-current]")?.removeAttribute("aria-current");
      current?.setAttribute("aria-current", "location");
    }
    // Between two members the current entry is their class, which may be far up the list.
    if (!filter.value && !panel.matches(":hover, :has(a:focus)")) {
      centreInPanel(started.at(-1)?.link);
    }
  };

  const load = async () => {
    clearTimeout(timer);
    pending.abort();
    pending = new AbortController();
    const { signal } = pending;
    const parameters = { part: "outline", name: filter.value, line: String(currentLine()) };
    const loaded = await fetchFilePart(parameters, signal).catch(listOfFailure);
    if (signal.aborted) {
      return;
    }
    const focused = element("a:focus", HTMLAnchorElement, panel)?.href;
    panel.querySelector("ul")?.replaceWith(loaded);
    panel.ariaBusy = null;
    list = readList(panel);
    if (filter.value) {
      panel.scrollTop = 0;
    }
    markCurrent();
    list.entries.find((entry) => entry.link.href === focused)?.link.focus();
  };

  /** @param {number} delay */
  const loadAfter = (delay) => {
    clearTimeout(timer);
    pending.abort();
    panel.ariaBusy = "true";
    timer = setTimeout(load, delay);
  };

  const followReader = () => {
    markCurrent();
    if (!panel.ariaBusy && (currentLine() < list.first || currentLine() > list.last)) {
      loadAfter(loadAfterMilliseconds);
    }
  };

  filter.addEventListener("input", () => loadAfter(filterAfterMilliseconds));
  filter.addEventListener("keydown", async (event) => {
    if (event.key === "Enter") {
      if (panel.ariaBusy) {
        await load();
      }
      list.entries[0]?.link.click();
    }
  });
  panel.addEventListener("click", (event) => {
    const entry = linkOf(event, "a");
    if (entry && !opensNewTab(event)) {
      event.preventDefault();
      element("#outline:popover-open", HTMLElement)?.hidePopover();
      goTo(source, Number(entry.hash.slice("#L".length)));
    }
  });
  onScroll(followReader);
  source.addEventListener("selection", followReader);
  markCurrent();
  if (panel.querySelector("ul[data-span]") || filter.value) {
    loadAfter(0);
  }
}
