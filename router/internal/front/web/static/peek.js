// The hover card, which previews the definition of a name under the mouse or with the keyboard's focus.
import { element, linkOf } from "./dom.js";
import { keys } from "./keys.js";
import { lineOf } from "./lines.js";
import { nameLinks } from "./names.js";
import { select } from "./selection.js";
import { describeFailure, fetchFilePart } from "./version.js";

const openAfterMilliseconds = 400;
const leaveAfterMilliseconds = 200;

let timer = 0;
let pending = new AbortController();
/** @type {HTMLAnchorElement | undefined} The name whose card is open. */
let owner;

function hasFocus() {
  return document.querySelector("#peek:focus-within") !== null;
}

function close() {
  clearTimeout(timer);
  pending.abort();
  if (hasFocus()) {
    owner?.focus({ preventScroll: true });
  }
  element("#peek", HTMLElement)?.remove();
}

/**
 * @param {unknown} error
 * @returns {HTMLElement}
 */
function cardOfFailure(error) {
  const card = Object.assign(document.createElement("div"), { id: "peek", className: "card", role: "alert" });
  card.append(Object.assign(document.createElement("p"), { className: "bad", textContent: describeFailure(error) }));
  return card;
}

/** @param {HTMLAnchorElement} name */
async function open(name) {
  close();
  pending = new AbortController();
  const { signal } = pending;
  const at = new URLSearchParams(name.search).get("at") ?? "";
  const card = await fetchFilePart({ part: "peek", at }, signal).catch(cardOfFailure);
  if (signal.aborted) {
    return undefined;
  }
  owner = name;
  document.body.append(card);
  const box = name.getBoundingClientRect();
  const fitsBelow = box.bottom + card.offsetHeight + 40 < innerHeight;
  const above = box.top - card.offsetHeight - 4;
  card.style.top = `${scrollY + (fitsBelow || above < 0 ? box.bottom + 4 : above)}px`;
  card.style.left = `${Math.max(8, Math.min(box.left - 12, document.body.clientWidth - card.offsetWidth - 8))}px`;
  card.addEventListener("pointerenter", () => clearTimeout(timer));
  card.addEventListener("pointerleave", close);
  // Back then shows which line the reader came from.
  card.addEventListener("click", (event) => linkOf(event, "a") && select(lineOf(name), false));
  // The card is at the end of the page, but Tab should leave it for its name.
  card.addEventListener("keydown", (event) => {
    const links = [...card.querySelectorAll("a")];
    if (event.key === "Tab" && event.target === links.at(event.shiftKey ? 0 : -1)) {
      event.preventDefault();
      close();
    }
  });
  return card;
}

/** @param {HTMLAnchorElement | null} name */
function schedule(name) {
  clearTimeout(timer);
  pending.abort();
  timer = name ? setTimeout(() => open(name), openAfterMilliseconds) : setTimeout(close, leaveAfterMilliseconds);
}

/** Opens the card of the focused name, or of the first name in the selected line, and moves into it. */
async function enter() {
  const name = element(`${nameLinks}:focus`, HTMLAnchorElement) ?? element(`.selected ${nameLinks}`, HTMLAnchorElement);
  if (name) {
    (await open(name))?.querySelector("a")?.focus({ preventScroll: true });
  }
}

/** @param {HTMLElement} source */
export function previewDefinitions(source) {
  source.addEventListener("pointerover", (event) => {
    if (!hasFocus()) {
      schedule(event.pointerType === "mouse" && event.buttons === 0 ? linkOf(event, nameLinks) : null);
    }
  });
  source.addEventListener("pointerleave", () => hasFocus() || schedule(null));
  source.addEventListener("keyup", (event) => event.key === "Tab" && schedule(linkOf(event, nameLinks)));
  source.addEventListener("focusin", () => document.activeElement !== owner && close());
  source.addEventListener("pointerdown", close);
  keys.set("h", enter);
  addEventListener("keydown", (event) => event.key === "Escape" && close());
  addEventListener("scroll", () => document.querySelector("#peek") && !hasFocus() && close(), { passive: true });
  addEventListener("resize", close);
  addEventListener("pagehide", close);
  addEventListener("popstate", close);
}
