// Replaces each link of the class "load" with a part of the page that it leads to, showing its progress meanwhile.
import { fetchOK, opensNewTab } from "./dom.js";

/** @param {HTMLAnchorElement} link */
async function load(link) {
  const holder = document.createElement("div");
  holder.className = "part";
  holder.ariaBusy = "true";
  holder.tabIndex = -1;
  const hadFocus = document.activeElement === link;
  link.replaceWith(holder);
  if (hadFocus) {
    holder.focus();
  }
  try {
    const response = await fetchOK(`${link.href}&part=${link.dataset.part}`);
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
  } catch (error) {
    const note = document.createElement("p");
    note.className = "note bad";
    note.textContent = error instanceof Error ? error.message : String(error);
    holder.replaceChildren(note, link);
  }
  holder.ariaBusy = null;
}

for (const link of document.querySelectorAll("a.load")) {
  if (link instanceof HTMLAnchorElement) {
    link.addEventListener("click", (event) => {
      if (!opensNewTab(event)) {
        event.preventDefault();
        load(link);
      }
    });
    if ("eager" in link.dataset) {
      load(link);
    }
  }
}
