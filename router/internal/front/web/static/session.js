// Signing out leaves no private page in the browser. The server keeps pages out of its cache; this takes care of the
// pages that are still open, in another tab or in the back/forward cache.

const channelName = "signed-out";

/** Asks the server again, and shows nothing meanwhile. */
function revalidate() {
  document.body.hidden = true;
  location.reload();
}

export function guardSession() {
  if (document.body.dataset.session === "ended") {
    sessionStorage.clear();
    new BroadcastChannel(channelName).postMessage(null);
  } else if (document.body.dataset.session === "open") {
    new BroadcastChannel(channelName).addEventListener("message", revalidate);
    addEventListener("pageshow", (event) => event.persisted && revalidate());
  }
}
