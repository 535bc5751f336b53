// The keyboard: / for the search box, and j and k through the links of class "nav-link".
import { element } from "./dom.js";

/** @type {Map<string, () => void>} */
export const keys = new Map([
  ["/", () => focusField("#q")],
  ["f", () => focusField("#find")],
  ["j", () => step(1)],
  ["k", () => step(-1)],
]);

/** @param {string} selector */
export function focusField(selector) {
  const field = element(selector, HTMLInputElement);
  const panel = field?.closest("[popover]");
  if (panel instanceof HTMLElement && !panel.checkVisibility()) {
    panel.showPopover();
  }
  field?.focus();
  field?.select();
}

/** @param {1 | -1} direction */
function step(direction) {
  const links = [...document.querySelectorAll("a.nav-link")].filter((link) => link.checkVisibility());
  const current = links.findIndex((link) => link === document.activeElement);
  const top = Math.max(0, document.querySelector(".top")?.getBoundingClientRect().bottom ?? 0);
  const next =
    current >= 0 ? links[current + direction] : links.find((link) => link.getBoundingClientRect().top >= top);
  if (next instanceof HTMLElement || next instanceof SVGElement) {
    next.focus({ preventScroll: true });
    next.scrollIntoView({ block: "nearest" });
  }
}

export function listenToKeys() {
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) {
      return;
    }
    if (event.target instanceof HTMLElement && event.target.matches("input:not([type=checkbox]), select, textarea")) {
      if (event.key === "Escape") {
        event.target.blur();
      }
      return;
    }
    const action = keys.get(event.key);
    if (action) {
      event.preventDefault();
      action();
    }
  });
}
