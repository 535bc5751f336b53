// The outline beside a file: its filter, and the entry that is being read.
import { element, fetchPart, onScroll } from "./dom.js";
import { currentLine, loadedLines } from "./lines.js";

// Larger files are generated tables, whose whole outline nobody reads.
const maxOutlinedBytes = 4 << 20;

/**
 * Scrolls a panel, and not the page, to one of its entries if that is out of view.
 * @param {HTMLElement | null} entry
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

/** @param {HTMLElement} source */
export function setUpOutline(source) {
  const panel = element("#outline", HTMLElement);
  const filter = element("#outline-filter", HTMLInputElement);
  if (!panel || !filter) {
    return;
  }
  let entries = [...panel.querySelectorAll("a")];
  let isLoading = false;
  const isWhole = Number(source.dataset.size) <= maxOutlinedBytes;
  let outlined = loadedLines();

  const applyFilter = () => {
    const wanted = filter.value.trim().toLowerCase();
    for (const entry of entries) {
      entry.parentElement?.toggleAttribute("hidden", !entry.lastChild?.textContent?.toLowerCase().includes(wanted));
    }
  };

  /** @param {string} lines */
  const load = async (lines) => {
    isLoading = true;
    const list = await fetchPart(`?part=outline${lines}`).catch(() => null);
    if (list) {
      panel.querySelector("ul")?.replaceWith(list);
      entries = [...list.querySelectorAll("a")];
      isLoading = false;
      applyFilter();
      markCurrent();
    }
  };

  const markCurrent = () => {
    const line = currentLine();
    if (!isWhole && !isLoading && (line < outlined.from || line > outlined.to)) {
      outlined = loadedLines();
      load(`&from=${outlined.from}&to=${outlined.to}`);
    }
    const before = entries.filter((entry) => Number(entry.getAttribute("href")?.split("#L")[1]) <= line);
    const current = before.at(-1);
    if (!current?.ariaCurrent) {
      panel.querySelector("[aria-current]")?.removeAttribute("aria-current");
      current?.setAttribute("aria-current", "location");
      if (!panel.matches(":hover, :focus-within")) {
        centreInPanel(current ?? null);
      }
    }
  };

  filter.addEventListener("input", applyFilter);
  filter.addEventListener("keydown", (event) => {
    if (event.key === "Enter") {
      filter.blur();
      entries.find((entry) => !entry.parentElement?.hidden)?.click();
    }
  });
  onScroll(markCurrent);
  markCurrent();
  if (isWhole && panel.querySelector("[data-part]")) {
    load("");
  }
}
