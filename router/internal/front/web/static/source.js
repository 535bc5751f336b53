// The page of a file: its keys and clicks, and the links that depend on the line that is being read.
import { showBlame } from "./blame.js";
import { element, linkOf, opensNewTab } from "./dom.js";
import { focusField, keys } from "./keys.js";
import { currentLine, isInView, lineOf, rowAt, totalLines } from "./lines.js";
import { highlightSameNames, markUnreferenced, nameLinks } from "./names.js";
import { setUpNotice, showNotice } from "./notice.js";
import { setUpOutline } from "./outline.js";
import { focusTree, setUpPanels } from "./panels.js";
import { previewDefinitions } from "./peek.js";
import { goTo, keepPosition } from "./position.js";
import { enableInfiniteScroll } from "./scroll.js";
import { blameParameters, moveSelection, parseLines, renderSelection } from "./selection.js";
import { select, selection, selectionURL } from "./selection.js";
import { version } from "./version.js";

/**
 * @param {1 | -1} direction
 * @param {boolean} extend
 */
function stepLine(direction, extend) {
  const isContinued = isInView(selection.head);
  const line = isContinued ? selection.head + direction : currentLine();
  const row = rowAt(line);
  if (row) {
    moveSelection(line, extend && isContinued);
    // Enter follows the line's first name, and Tab goes on to the others.
    (element("code a", HTMLElement, row) ?? element("a", HTMLElement, row))?.focus({ preventScroll: true });
    row.scrollIntoView({ block: "nearest" });
  }
}

/** @param {HTMLElement} source */
function listenToKeys(source) {
  keys.set("j", () => stepLine(1, false));
  keys.set("k", () => stepLine(-1, false));
  keys.set("J", () => stepLine(1, true));
  keys.set("K", () => stepLine(-1, true));
  keys.set("l", () => focusField("#jump input"));
  keys.set("o", () => focusField("#outline-filter"));
  if (element(".window-links", HTMLElement)) {
    // These would otherwise stop at the ends of what is loaded.
    keys.set("Home", () => goTo(source, 1));
    keys.set("End", () => goTo(source, totalLines()));
  }
  // Browsers limit how often a URL may change, so it follows a held key only when that is let go.
  addEventListener("keyup", (event) => {
    if (selection.anchor && /^[jk]$/i.test(event.key) && !(event.target instanceof HTMLInputElement)) {
      history.replaceState(history.state, "", selectionURL());
    }
  });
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
      // Back then shows which line the reader came from.
      select(lineOf(name), false);
    }
  });
  element("#jump", HTMLFormElement)?.addEventListener("submit", (event) => {
    event.preventDefault();
    const field = element("#jump input", HTMLInputElement);
    const lines = parseLines(field?.value ?? "");
    if (field && lines) {
      field.value = "";
      field.blur();
      goTo(source, Math.min(...lines), Math.max(...lines));
    } else {
      showNotice(`“${field?.value}” is not a line number. Give one such as 120, or a range such as 120-130.`);
    }
  });
}

/**
 * Makes the parameters of a URL or a form name the line that is being read, unless that is just the file's start.
 * @param {URLSearchParams | FormData} parameters
 */
function setCurrentLine(parameters) {
  const line = currentLine();
  parameters.delete("line");
  if (line > 1 || selection.head === 1) {
    parameters.set("line", String(line));
  }
  parameters.set("version", version);
}

/**
 * Completes a link just before it is followed or copied.
 * @param {Event} event
 */
function completeLink(event) {
  const inLine = linkOf(event, `${nameLinks}, code a.cut`);
  if (inLine && !new URLSearchParams(inLine.search).has("version")) {
    inLine.setAttribute("href", `${inLine.getAttribute("href")}&version=${version}`);
  }
  const link = linkOf(event, "#switch .forks a, a[data-keeps-line], a.history[href^='/code/']");
  if (link) {
    const parameters = new URLSearchParams(link.matches(".history") ? link.search : blameParameters());
    if (link.closest("#switch")) {
      parameters.set("like", element("#source", HTMLElement)?.dataset.repo ?? "");
    }
    setCurrentLine(parameters);
    link.href = `${link.pathname}?${parameters}`;
  }
}

setUpPanels();
setUpNotice();
keys.set("t", focusTree);
keys.set("s", () => element("#switch [aria-current]", HTMLElement)?.focus());
keys.set("?", () => element("#keys", HTMLElement)?.togglePopover());
const source = element("#source", HTMLElement);
if (source) {
  source.addEventListener("lines", renderSelection);
  keepPosition(source);
  listenToKeys(source);
  listenToClicks(source);
  addEventListener("pointerdown", completeLink, { capture: true });
  addEventListener("click", completeLink, { capture: true });
  element("#blame", HTMLFormElement)?.addEventListener("formdata", (event) => setCurrentLine(event.formData));
  markUnreferenced(source);
  showBlame(source);
  enableInfiniteScroll(source);
  setUpOutline(source);
  highlightSameNames(source);
  previewDefinitions(source);
}
