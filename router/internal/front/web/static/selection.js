// The selected lines, which the URL holds. The element #source gets the event "selection" when they change.
import { element } from "./dom.js";
import { loadedLines, rowAt } from "./lines.js";

/** The selection runs from the line that was chosen first, in either direction. Zero is none. */
export const selection = { anchor: 0, head: 0 };

export function firstSelected() {
  return Math.min(selection.anchor, selection.head);
}

function lastSelected() {
  return Math.max(selection.anchor, selection.head);
}

/**
 * Reads 10, L10, 10:4, 10-20, #L10-L20 and 1,024, as the server does.
 * @param {string} text
 * @returns {[number, number] | undefined}
 */
export function parseLines(text) {
  const [, first, last] = /^[#:]?L?(\d{1,9})(?:-L?(\d{1,9}))?(?::\d{1,9})?:?$/i.exec(text.replace(/[\s,]/g, "")) ?? [];
  return Number(first) > 0 ? [Number(first), Number(last) || Number(first)] : undefined;
}

/** The fragment wins over the parameter, unless the range starts at it. */
export function readSelection() {
  const inFragment = location.hash.startsWith("#L") ? parseLines(location.hash) : undefined;
  const inQuery = parseLines(new URLSearchParams(location.search).get("line") ?? "");
  const isStart = inFragment?.[0] === inQuery?.[0] && inFragment?.[0] === inFragment?.[1];
  [selection.anchor, selection.head] = (isStart ? inQuery : (inFragment ?? inQuery)) ?? [0, 0];
  renderSelection();
}

/** The parameters of the blame gutter, which stays as the reader moves. */
export function blameParameters() {
  return [...new URLSearchParams(location.search)].filter(([name]) => name === "blame" || name === "base");
}

/**
 * The address of some lines of this file.
 * @param {number} first
 * @param {number} last
 */
export function linesURL(first, last) {
  const lines = first === last ? String(first) : `${first}-${last}`;
  return `?${new URLSearchParams([["line", lines], ...blameParameters()])}#L${first}`;
}

export function selectionURL() {
  return linesURL(firstSelected(), lastSelected());
}

export function renderSelection() {
  for (const row of document.querySelectorAll(".block > .selected")) {
    row.classList.remove("selected");
  }
  const { from, to } = loadedLines();
  const last = Math.min(lastSelected(), to);
  for (let line = Math.max(firstSelected(), from); line <= last; line++) {
    rowAt(line)?.classList.add("selected");
  }
  const host = element("#host", HTMLAnchorElement);
  const template = (selection.anchor !== selection.head && host?.dataset.lines) || host?.dataset.line;
  if (host && template && selection.anchor && /^https?:/.test(template)) {
    host.href = template.replaceAll("{line}", String(firstSelected())).replace("{last}", String(lastSelected()));
  }
  element("#source", HTMLElement)?.dispatchEvent(new Event("selection"));
}

/**
 * Moves the selection, or its end, without changing the URL.
 * @param {number} line
 * @param {boolean} extend
 */
export function moveSelection(line, extend) {
  selection.head = line;
  selection.anchor = extend && selection.anchor ? selection.anchor : line;
  document.querySelector(".block .target")?.classList.remove("target");
  renderSelection();
}

/**
 * @param {number} line
 * @param {boolean} extend
 */
export function select(line, extend) {
  moveSelection(line, extend);
  history.replaceState(history.state, "", selectionURL());
}
