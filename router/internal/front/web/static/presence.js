// The result of a POST cannot come back with Back unless the browser may store it. So the form keeps its patch in
// sessionStorage, which signing out clears, and goes to a URL that names it. That page posts the patch for its result.
import { element } from "./dom.js";
import { fillPart } from "./parts.js";

/**
 * @typedef {object} SavedPatch
 * @property {string} text
 * @property {{name: string, base64: string}[]} files
 */

const keyPrefix = "tine-patch-";

/**
 * @param {File} file
 * @returns {Promise<{name: string, base64: string}>}
 */
function encode(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, base64: String(reader.result).split("base64,")[1] ?? "" });
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/**
 * Makes room by dropping the oldest patches. Returns whether the patch fits.
 * @param {string} id
 * @param {SavedPatch} patch
 */
function save(id, patch) {
  const json = JSON.stringify(patch);
  for (const older = Object.keys(sessionStorage).filter((key) => key.startsWith(keyPrefix)).sort(); ; ) {
    try {
      sessionStorage.setItem(keyPrefix + id, json);
      return true;
    } catch {
      const oldest = older.shift();
      if (!oldest) {
        return false;
      }
      sessionStorage.removeItem(oldest);
    }
  }
}

/** Resolves once any result is on the page. */
export async function runPatchForm() {
  const form = element("#patch-form", HTMLFormElement);
  const text = element("#patch-form textarea", HTMLTextAreaElement);
  const files = element("#patch-form [type=file]", HTMLInputElement);
  const filter = element("#patch-form [name=filter]", HTMLInputElement);
  const holder = element("#patch-answer", HTMLElement);
  if (!form || !text || !files || !filter || !holder) {
    return;
  }
  /** @param {Record<string, string>} subject */
  const urlOf = (subject) => `/patch?${new URLSearchParams(filter.value ? { ...subject, filter: filter.value } : subject)}`;
  const check = () => {
    document.querySelectorAll("#patch-answer ~ *").forEach((old) => old.remove());
    return fillPart(holder, new Request("/patch?part=answer", { method: "POST", body: new FormData(form) }));
  };
  const newID = () => Date.now().toString(36);

  // The server takes the files or the text, so the form holds only one.
  text.addEventListener("input", () => (files.value = ""));
  files.addEventListener("change", () => (text.value = ""));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (/^[0-9a-f]{7,64}$/i.test(text.value.trim())) {
      return location.assign(urlOf({ commit: text.value.trim() }));
    }
    const id = newID();
    const chosen = await Promise.all([...(files.files ?? [])].map(encode)).catch(() => null);
    if (chosen && save(id, { text: text.value, files: chosen })) {
      history.replaceState({ ...history.state, draft: id }, "");
      return location.assign(urlOf({ saved: id }));
    }
    // Back to a patch that was too large to keep gives the form, which asks for it again.
    history.replaceState(null, "", urlOf({ saved: id }));
    await check();
  });

  if ("posted" in form.dataset) {
    // The form was sent before this script ran. Replacing the entry turns it into a GET.
    const id = newID();
    if (text.value) {
      save(id, { text: text.value, files: [] });
    }
    return history.replaceState(null, "", urlOf({ saved: id }));
  }
  const asked = new URLSearchParams(location.search).get("saved");
  const json = sessionStorage.getItem(keyPrefix + (asked ?? history.state?.draft));
  if (!json || text.value) {
    return holder.querySelector(".no-js")?.classList.remove("no-js");
  }
  /** @type {SavedPatch} */
  const saved = JSON.parse(json);
  const transfer = new DataTransfer();
  for (const { name, base64 } of saved.files) {
    transfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
  }
  text.value = saved.text;
  files.files = transfer.files;
  if (asked) {
    await check();
  }
}
