// The lists beside a file: its directory and its outline.
import { element } from "./dom.js";

/**
 * Scrolls a panel, and not the page, to one of its entries if that is out of view.
 * @param {HTMLElement | null | undefined} entry
 */
export function centreInPanel(entry) {
  const panel = entry?.closest(".panel");
  if (!entry || !panel) {
    return;
  }
  const offset = entry.getBoundingClientRect().top - panel.getBoundingClientRect().top;
  if (offset < 48 || offset > panel.clientHeight - 48) {
    panel.scrollTop += offset - panel.clientHeight / 2;
  }
}

/** Moves the focus to the file's own entry in its directory. */
export function focusTree() {
  const tree = element("#tree", HTMLElement);
  if (tree && !tree.checkVisibility()) {
    tree.showPopover();
  }
  (element("#tree [aria-current]", HTMLElement) ?? element("#tree a", HTMLElement))?.focus();
}

/** Shows each panel's current entry, and lets the arrow keys move through the entries. */
export function setUpPanels() {
  for (const panel of document.querySelectorAll(".browser .panel")) {
    const showCurrent = () => centreInPanel(element("[aria-current]", HTMLElement, panel));
    showCurrent();
    panel.addEventListener("toggle", showCurrent);
    panel.addEventListener("keydown", (event) => {
      const step = event instanceof KeyboardEvent && { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step) {
        event.preventDefault();
        const stops = [...panel.querySelectorAll("input, a")];
        const isAtStart = event.target instanceof HTMLInputElement && event.target.value === "" && step > 0;
        const current = isAtStart ? panel.querySelector("[aria-current]") : null;
        const next = current ?? stops[stops.findIndex((stop) => stop === event.target) + step];
        if (next instanceof HTMLElement) {
          next.focus();
        }
      }
    });
  }
}
