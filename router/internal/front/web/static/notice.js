// The notice that floats over a file, where it is seen at any line.
import { element } from "./dom.js";

/**
 * @param {string} text
 * @param {string} [reopenLabel] The label of a link that opens the file again, at the line that is being read.
 */
export function showNotice(text, reopenLabel) {
  const holder = element("#file-notice", HTMLElement);
  const notice = Object.assign(document.createElement("div"), { className: "notice" });
  notice.append(Object.assign(document.createElement("p"), { className: "empty", textContent: text }));
  if (reopenLabel) {
    const link = Object.assign(document.createElement("a"), { className: "button", href: location.pathname });
    link.textContent = reopenLabel;
    link.dataset.keepsLine = "";
    notice.appendChild(Object.assign(document.createElement("p"), { className: "actions" })).append(link);
  }
  if (holder?.querySelector(".notice")?.textContent !== notice.textContent) {
    dismissNotice();
    holder?.prepend(notice);
  }
}

export function dismissNotice() {
  element("#file-notice .notice", HTMLElement)?.remove();
}

export function setUpNotice() {
  element("#file-notice > button", HTMLElement)?.addEventListener("click", dismissNotice);
  addEventListener("keydown", (event) => event.key === "Escape" && dismissNotice());
}
