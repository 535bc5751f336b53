// The arrows move between the line numbers of a diff. Tab, j and k stop only at the first change of each hunk.
import { linkOf } from "./dom.js";

/**
 * @param {HTMLAnchorElement} from
 * @param {string} key
 * @returns {Element | null | undefined}
 */
function neighbour(from, key) {
  if (key === "ArrowLeft" || key === "ArrowRight") {
    return key === "ArrowLeft" ? from.previousElementSibling : from.nextElementSibling;
  }
  if (key !== "ArrowDown" && key !== "ArrowUp") {
    return null;
  }
  let row = /** @type {Element | null | undefined} */ (from.parentElement);
  do {
    row = key === "ArrowDown" ? row?.nextElementSibling : row?.previousElementSibling;
  } while (row && !row.querySelector("a"));
  const sameSide = row?.children[from.previousElementSibling ? 1 : 0];
  return sameSide instanceof HTMLAnchorElement ? sameSide : row?.querySelector("a");
}

addEventListener("keydown", (event) => {
  const focused = linkOf(event, ".patch a");
  const isModified = event.ctrlKey || event.metaKey || event.altKey || event.shiftKey;
  const next = focused && !isModified ? neighbour(focused, event.key) : null;
  if (next instanceof HTMLAnchorElement) {
    event.preventDefault();
    next.focus();
  }
});
