// Adds to pages that work without it.
import { element, fetchPart } from "./dom.js";
import { listenToKeys } from "./keys.js";
import { suggestNames } from "./suggest.js";

const yearInSeconds = 365 * 24 * 60 * 60;

// The cookie lets the server send the next page in the right theme.
element("#theme", HTMLButtonElement)?.addEventListener("click", () => {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  document.cookie = `tine_theme=${root.dataset.theme}; path=/; max-age=${yearInSeconds}; samesite=lax`;
});

const box = element("#q", HTMLInputElement);
if (box) {
  suggestNames(box);
  for (const toggle of document.querySelectorAll(".toggle input")) {
    toggle.addEventListener("change", () => (box.defaultValue && box.value ? box.form?.requestSubmit() : box.focus()));
  }
}
listenToKeys();

const facet = element("#fork-facet", HTMLElement);
if (facet?.dataset.counts) {
  fetchPart(facet.dataset.counts).then(
    (counted) => facet.replaceWith(counted),
    () => facet.querySelector(".unscripted")?.classList.remove("unscripted"),
  );
}

if (document.querySelector(".browser")) {
  import("./source.js");
}
