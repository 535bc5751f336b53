// The URL is the state. After Back or a reload, a browser brings back what the reader last typed or ticked, which
// belongs to another URL. The controls should show what the server sent.

/** What is posted is in no URL, so those forms are left to the browser. */
function formsOfURLs() {
  return [...document.forms].filter((form) => form.method === "get");
}

export function keepControlsAtURL() {
  // A browser does not save such a form's controls in its history.
  for (const form of formsOfURLs()) {
    form.autocomplete = "off";
  }
  // The back/forward cache keeps the whole page instead.
  addEventListener("pageshow", (event) => {
    if (event.persisted) {
      formsOfURLs().forEach((form) => form.reset());
    }
  });
}
