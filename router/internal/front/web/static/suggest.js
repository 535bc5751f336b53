// Completes the name at the cursor of the search box.
import { element, fetchOK } from "./dom.js";

/** @typedef {{name: string, kind: string}} Suggestion */

const pauseMilliseconds = 60;

// A name of three letters or more that is a term, or follows def: or ref:, with any qualifier.
const typedName = /(?:^|[\s(])(?:(?:def|sym|ref):)?(?:\w+::)*([A-Za-z_]\w{2,})$/;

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

  /** @param {Suggestion[]} found */
  const show = (found) => {
    clearTimeout(timer);
    pending.abort();
    names = found;
    list.replaceChildren(...found.map(optionOf));
    list.hidden = found.length === 0;
    box.setAttribute("aria-expanded", String(!list.hidden));
    choose(-1);
  };

  /** @param {number} index */
  const accept = (index) => {
    const end = box.selectionStart ?? 0;
    box.setRangeText(names[index].name, end - prefix().length, end, "end");
    show([]);
  };

  const request = async () => {
    const params = new URLSearchParams({ prefix: prefix(), part: "names" });
    for (const repo of new URLSearchParams(location.search).getAll("repo")) {
      params.append("repo", repo);
    }
    pending = new AbortController();
    try {
      show(await (await fetchOK(`/suggest?${params}`, pending.signal)).json());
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
    } else if (event.key === "Escape") {
      show([]);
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
  list.addEventListener("mousedown", (event) => {
    event.preventDefault();
    const target = event.target;
    const index = [...list.children].findIndex((option) => target instanceof Node && option.contains(target));
    if (index >= 0) {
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
function optionOf({ name, kind }, index) {
  const option = Object.assign(document.createElement("li"), { id: `suggestion-${index}`, role: "option" });
  option.append(
    Object.assign(document.createElement("code"), { textContent: name }),
    Object.assign(document.createElement("span"), { textContent: kind, className: "tag" }),
  );
  return option;
}
