// Replaces each link of the class "load" with a part of the page that it leads to, showing its progress meanwhile.
import { opensNewTab } from "./dom.js";

/**
 * Fills an element with the answer to a request for a part, or with the server's notice of an error.
 * Returns whether the part arrived.
 * @param {HTMLElement} holder
 * @param {Request} request
 */
export async function fillPart(holder, request) {
  holder.ariaBusy = "true";
  holder.replaceChildren();
  try {
    const response = await fetch(request);
    if (!response.headers.get("Content-Type")?.startsWith("text/html")) {
      throw new Error(await response.text());
    }
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    // The server has escaped the part like any other page.
    let html = "";
    for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
      html += chunk.value;
      if (html.endsWith("</p>")) {
        holder.innerHTML = html;
      }
    }
    holder.innerHTML = html;
    return true;
  } catch (error) {
    const note = Object.assign(document.createElement("p"), { className: "note bad", role: "alert" });
    note.textContent = `This part could not be loaded: ${error instanceof Error ? error.message : error}`;
    holder.replaceChildren(note);
    return false;
  } finally {
    holder.ariaBusy = null;
  }
}

/** @param {HTMLAnchorElement} link */
async function load(link) {
  const holder = link.parentElement?.matches(".part") ? link.parentElement : document.createElement("div");
  const hadFocus = document.activeElement === link;
  if (!holder.isConnected) {
    Object.assign(holder, { className: "part", tabIndex: -1 });
    link.replaceWith(holder);
  }
  if (hadFocus) {
    holder.focus();
  }
  const url = new URL(link.href);
  url.searchParams.set("part", link.dataset.part ?? "");
  if (!(await fillPart(holder, new Request(url)))) {
    holder.append(link);
  }
}

const links = [...document.querySelectorAll("a.load")].filter((link) => link instanceof HTMLAnchorElement);
/** @type {Set<number>} */
const opened = new Set();
links.forEach((link, index) =>
  link.addEventListener("click", (event) => {
    if (!opensNewTab(event)) {
      event.preventDefault();
      opened.add(index);
      load(link);
    }
  }),
);
const eager = links.filter((link) => "eager" in link.dataset).map(load);

/** The indexes of the parts that the reader has asked for. */
export const openedParts = () => [...opened];

/**
 * Loads some parts, and resolves once they and the eager ones have arrived.
 * @param {number[]} indexes
 */
export function loadParts(indexes) {
  indexes.forEach((index) => opened.add(index));
  const asked = links.filter((link, index) => opened.has(index) && !("eager" in link.dataset));
  return Promise.all([...eager, ...asked.map(load)]);
}
