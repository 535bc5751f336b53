// A commit may change the file while it is open. So every request that has a line number names the version on the page.
import { element, fetchPart } from "./dom.js";
import { showNotice } from "./notice.js";

/** The generation and the hash of the content, as GENERATION-HASH. */
export const version = element("#source", HTMLElement)?.dataset.version ?? "";

/** @param {string} other */
export function hasSameContent(other) {
  return other.split("-")[1] === version.split("-")[1];
}

let isAnnounced = false;

/**
 * Fetches a part of the version that is on the page, and tells the reader once if there is a newer one.
 * @param {Record<string, string>} parameters
 * @param {AbortSignal} signal
 */
export async function fetchFilePart(parameters, signal) {
  const part = await fetchPart(`?${new URLSearchParams({ ...parameters, version })}`, signal);
  signal.throwIfAborted();
  if ("outdated" in part.dataset && !isAnnounced) {
    isAnnounced = true;
    showNotice("This file has changed since you opened it. You are reading the older version.", "Open the new version");
  }
  return part;
}

/** @param {unknown} error */
export function describeFailure(error) {
  // fetch throws a TypeError if there is no answer.
  const text = error instanceof Error && !(error instanceof TypeError) ? error.message.trim() : "";
  return text ? `${text[0].toUpperCase()}${text.slice(1).replace(/\.?$/, ".")}` : "The server cannot be reached.";
}
