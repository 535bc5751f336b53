// Completes the name at the cursor of the search box.
import { element, fetchOK } from "./dom.js";

/** @typedef {{name: string, kind: string, other_kinds?: string[]}} Suggestion */

const pauseMilliseconds = 60;

// A name that is a term, or follows def: or ref:. It has three letters or more, or one after a qualifier.
const typedName = /(?:^|[\s(])(?:(?:def|sym|ref):)?((?:\w+::)+[A-Za-z_]\w*|[A-Za-z_]\w{2,})$/;

/** @param {HTMLInputElement} box */
export function suggestNames(box) {
  const list = element("#suggestions", HTMLUListElement);
  if (!list) {
    return;
  }
  /** @type {Suggestion[]} */
  let names = [];
  let chosen = -1;
  let timer = 0;
  let pending = new AbortController();
  box.setAttribute("role", "combobox");
  box.setAttribute("aria-autocomplete", "list");
  box.setAttribute("aria-controls", list.id);

  const prefix = () => typedName.exec(box.value.slice(0, box.selectionStart ?? 0))?.[1] ?? "";

  /** @param {number} index */
  const choose = (index) => {
    chosen = index;
    [...list.children].forEach((option, i) => option.setAttribute("aria-selected", String(i === index)));
    box.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
  };

  /**
   * @param {Suggestion[]} found
   * @param {boolean} [isIncomplete]
   */
  const show = (found, isIncomplete = false) => {
    clearTimeout(timer);
    pending.abort();
    names = found;
    list.replaceChildren(...found.map(optionOf), ...(isIncomplete ? [incompleteNote()] : []));
    list.hidden = list.children.length === 0;
    box.setAttribute("aria-expanded", String(!list.hidden));
    choose(-1);
  };

  /** @param {number} index */
  const accept = (index) => {
    const cursor = box.selectionStart ?? 0;
    const start = box.value.slice(0, cursor).replace(/\w+$/, "").length;
    const end = box.value.length - box.value.slice(cursor).replace(/^\w+/, "").length;
    box.setRangeText(names[index].name, start, end, "end");
    show([]);
  };

  const request = async () => {
    const params = new URLSearchParams({ prefix: prefix(), part: "names" });
    for (const repo of box.form ? new FormData(box.form).getAll("repo") : []) {
      params.append("repo", String(repo));
    }
    pending = new AbortController();
    try {
      const response = await fetchOK(`/suggest?${params}`, pending.signal);
      show(await response.json(), response.headers.has("Tine-Incomplete"));
    } catch {
      // The box works as well without suggestions.
    }
  };

  box.addEventListener("input", () => {
    if (!prefix()) {
      show([]);
      return;
    }
    clearTimeout(timer);
    pending.abort();
    choose(-1);
    timer = setTimeout(request, pauseMilliseconds);
  });
  box.addEventListener("keydown", (event) => {
    if (list.hidden || event.isComposing) {
      return;
    }
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      // One position, -1, is the text as typed.
      const positions = names.length + 1;
      choose(((chosen + 1 + (event.key === "ArrowDown" ? 1 : -1) + positions) % positions) - 1);
    } else if (["Escape", "ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) {
      show([]);
      if (event.key !== "Escape") {
        return;
      }
    } else if (event.key === "Tab" && chosen >= 0) {
      accept(chosen);
    } else {
      if (event.key === "Enter" && chosen >= 0) {
        accept(chosen);
      }
      return;
    }
    event.preventDefault();
  });
  box.addEventListener("blur", () => show([]));
  // The suggestions are for the word that the cursor was in.
  box.addEventListener("pointerdown", () => show([]));
  list.addEventListener("mousedown", (event) => {
    event.preventDefault();
    const target = event.target;
    const index = [...list.children].findIndex((option) => target instanceof Node && option.contains(target));
    if (index >= 0 && index < names.length) {
      accept(index);
      box.form?.requestSubmit();
    }
  });
  show([]);
}

/**
 * @param {Suggestion} suggestion
 * @param {number} index
 */
function optionOf({ name, kind, other_kinds: others = [] }, index) {
  const option = Object.assign(document.createElement("li"), { id: `suggestion-${index}`, role: "option" });
  option.append(
    Object.assign(document.createElement("code"), { textContent: name }),
    Object.assign(document.createElement("span"), { textContent: [kind, ...others].join(", "), className: "tag" }),
  );
  return option;
}

function incompleteNote() {
  const textContent = "Some names may be missing: part of the index could not be searched.";
  return Object.assign(document.createElement("li"), { role: "option", ariaDisabled: "true", textContent });
}
