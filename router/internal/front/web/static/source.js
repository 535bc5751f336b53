// The page of a file: its selected lines, and the links that depend on them.
import { showBlame } from "./blame.js";
import { element, linkOf, opensNewTab } from "./dom.js";
import { focusField, keys } from "./keys.js";
import { currentLine, isInView, lineOf, linesURL, loadedLines, rowAt } from "./lines.js";
import { highlightSameNames, markUnreferenced, previewDefinitions } from "./names.js";
import { centreInPanel, setUpOutline } from "./outline.js";
import { enableInfiniteScroll } from "./scroll.js";

/** The selection runs from the line that was clicked first, in either direction. */
let anchor = 0;
let head = 0;

/** Reads #L10, #L10-L20, ?line=10, ?line=10:4 and ?line=10-20. The fragment wins, unless the range starts at it. */
function readURL() {
  const [, first, last] = /^#L(\d+)(?:-L?(\d+))?$/.exec(location.hash) ?? [];
  const [, from, to] = /^(\d+)(?:-(\d+))?/.exec(new URLSearchParams(location.search).get("line") ?? "") ?? [];
  const range = first && (last || first !== from) ? [first, last] : [from, to];
  anchor = Number(range[0] ?? 0);
  head = Number(range[1] ?? anchor);
}

function selectionURL() {
  return linesURL(Math.min(anchor, head), Math.max(anchor, head));
}

function renderSelection() {
  for (const row of document.querySelectorAll(".block > .selected")) {
    row.classList.remove("selected");
  }
  const { from, to } = loadedLines();
  for (let line = Math.max(Math.min(anchor, head), from); line <= Math.min(Math.max(anchor, head), to); line++) {
    rowAt(line)?.classList.add("selected");
  }
  const host = element("#host", HTMLAnchorElement);
  const template = (anchor !== head && host?.dataset.lines) || host?.dataset.line;
  if (host && template && anchor && /^https?:/.test(template)) {
    host.href = template.replaceAll("{line}", String(Math.min(anchor, head))).replace("{last}", String(Math.max(anchor, head)));
  }
}

/**
 * @param {number} line
 * @param {boolean} extend
 */
function select(line, extend) {
  head = line;
  anchor = extend && anchor ? anchor : line;
  document.querySelector(".block .target")?.classList.remove("target");
  renderSelection();
  history.replaceState(null, "", selectionURL());
}

/**
 * Goes to a line as a link would, but without a request if it is loaded.
 * @param {number} line
 */
function goTo(line) {
  const row = rowAt(line);
  if (!row) {
    location.assign(linesURL(line));
    return;
  }
  history.pushState(null, "");
  select(line, false);
  row.scrollIntoView({ block: "start" });
}

/**
 * @param {HTMLElement} source
 * @param {boolean} isFresh Whether the server has just sent the page for this URL.
 */
function showURL(source, isFresh) {
  readURL();
  const first = Math.min(anchor, head);
  if (first > 0 && first <= Number(source.dataset.lines) && !rowAt(first)) {
    // The server never sees a fragment, and a line that was loaded once may have been dropped since.
    if (new URL(selectionURL(), location.href).search !== location.search) {
      location.replace(selectionURL());
    } else if (!isFresh) {
      location.reload();
    }
    return;
  }
  renderSelection();
  if (first > 0 && !isInView(first)) {
    rowAt(Math.min(first, loadedLines().to))?.scrollIntoView({ block: "start" });
  }
}

/** @param {1 | -1} direction */
function stepLine(direction) {
  const line = isInView(head) ? head + direction : currentLine();
  const row = rowAt(line);
  if (row) {
    anchor = head = line;
    renderSelection();
    // Enter follows the line's first name, and Tab goes on to the others.
    (element("code a", HTMLElement, row) ?? element("a", HTMLElement, row))?.focus({ preventScroll: true });
    row.scrollIntoView({ block: "nearest" });
  }
}

/** @param {HTMLElement} source */
function listenToClicks(source) {
  source.addEventListener("click", (event) => {
    const number = linkOf(event, ".block > div > a");
    const name = linkOf(event, "code a");
    if (number && !opensNewTab(event)) {
      event.preventDefault();
      select(lineOf(number), event.shiftKey);
    } else if (name && !opensNewTab(event)) {
      // The back button then returns to this line.
      select(lineOf(name), false);
    }
  });
  element("#outline", HTMLElement)?.addEventListener("click", (event) => {
    const entry = linkOf(event, "a");
    if (entry && !opensNewTab(event)) {
      event.preventDefault();
      element("#outline:popover-open", HTMLElement)?.hidePopover();
      goTo(Number(entry.hash.slice("#L".length)));
    }
  });
  element("#jump", HTMLFormElement)?.addEventListener("submit", (event) => {
    const field = element("#jump input", HTMLInputElement);
    const line = Number(field?.value.replaceAll(",", ""));
    if (field && Number.isInteger(line) && line > 0) {
      event.preventDefault();
      field.value = "";
      field.blur();
      goTo(line);
    }
  });
  // The gutter comes and goes, and takes another base, at the line that is being read.
  element(".file-head", HTMLElement)?.addEventListener("click", (event) => {
    const toggle = linkOf(event, "a.history[href^='/code/']");
    const line = currentLine();
    if (toggle && line > 1) {
      const parameters = new URLSearchParams(toggle.search);
      parameters.set("line", String(line));
      toggle.search = String(parameters);
      toggle.hash = `L${line}`;
    }
  });
  element("#blame", HTMLFormElement)?.addEventListener("formdata", (event) => {
    if (currentLine() > 1) {
      event.formData.set("line", String(currentLine()));
    }
  });
  // Another fork opens at the line that is being read.
  element("#switch", HTMLElement)?.addEventListener("click", (event) => {
    const fork = linkOf(event, "a.same, a.differs");
    const line = currentLine();
    if (fork && line > 1) {
      const isSame = fork.matches(".same");
      const matching = new URLSearchParams({ like: source.dataset.repo ?? "", line: String(line) });
      fork.search = isSame ? `line=${line}` : String(matching);
      fork.hash = isSame ? `L${line}` : "";
    }
  });
}

centreInPanel(element("#tree [aria-current]", HTMLElement));
const source = element("#source", HTMLElement);
if (source) {
  showURL(source, true);
  addEventListener("popstate", () => showURL(source, false));
  // Browsers limit how often a URL may change, so it follows a held key only when that is let go.
  addEventListener("keyup", (event) => {
    if (anchor && (event.key === "j" || event.key === "k") && !(event.target instanceof HTMLInputElement)) {
      history.replaceState(null, "", selectionURL());
    }
  });
  listenToClicks(source);
  keys.set("j", () => stepLine(1));
  keys.set("k", () => stepLine(-1));
  keys.set("l", () => focusField("#jump input"));
  keys.set("o", () => focusField("#outline-filter"));
  const markAgain = markUnreferenced(source);
  const blameAgain = showBlame();
  enableInfiniteScroll(source, () => {
    renderSelection();
    markAgain();
    blameAgain();
  });
  setUpOutline(source);
  highlightSameNames(source);
  previewDefinitions(source);
}
