// Progressive enhancement: every page works without scripts.
import { keepControlsAtURL } from "./controls.js";
import { element, fetchPart } from "./dom.js";
import { listenToKeys } from "./keys.js";
import { guardSession } from "./session.js";
import { suggestNames } from "./suggest.js";

const yearInSeconds = 365 * 24 * 60 * 60;

// The cookie lets the server send the next page in the right theme.
element("#theme", HTMLButtonElement)?.addEventListener("click", () => {
  const root = document.documentElement;
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : systemIsDark;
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
keepControlsAtURL();
guardSession();

const facet = element("#fork-facet", HTMLElement);
if (facet?.dataset.counts) {
  fetchPart(facet.dataset.counts).then(
    (counted) => facet.replaceWith(counted),
    () => facet.querySelector(".no-js")?.classList.remove("no-js"),
  );
}

if (document.querySelector(".browser")) {
  import("./source.js");
}
if (document.querySelector(".patch")) {
  import("./patch.js");
}
if (document.querySelector("main.wide :is(a.load, .graph, details, #patch-form)")) {
  import("./restore.js");
}
if (document.querySelector(".measure")) {
  import("./shares.js");
}
if (document.querySelector("a.load")) {
  import("./parts.js");
}
