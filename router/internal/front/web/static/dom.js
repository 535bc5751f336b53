// What the other modules share.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [within]
 * @returns {T | null}
 */
export function element(selector, type, within = document) {
  const found = within.querySelector(selector);
  return found instanceof type ? found : null;
}

/**
 * The link that an event happened in, if it matches.
 * @param {Event} event
 * @param {string} selector
 */
export function linkOf(event, selector) {
  const found = event.target instanceof Element ? event.target.closest(selector) : null;
  return found instanceof HTMLAnchorElement ? found : null;
}

/**
 * Whether a click asks for a new tab or window.
 * @param {MouseEvent} event
 */
export function opensNewTab(event) {
  return event.ctrlKey || event.metaKey || event.altKey || event.button !== 0;
}

/**
 * @param {string} url
 * @param {AbortSignal} [signal]
 */
export async function fetchOK(url, signal) {
  const response = await fetch(url, { signal });
  if (!response.ok) {
    throw new Error(await response.text());
  }
  return response;
}

/**
 * Fetches a piece of a page, which the server has escaped like any other.
 * @param {string} url
 * @param {AbortSignal} [signal]
 */
export async function fetchPart(url, signal) {
  const holder = document.createElement("template");
  holder.innerHTML = await (await fetchOK(url, signal)).text();
  const part = holder.content.firstElementChild;
  if (!(part instanceof HTMLElement)) {
    throw new Error("The server sent nothing.");
  }
  return part;
}

/**
 * Calls back at most once a frame while the page scrolls.
 * @param {() => void} callback
 */
export function onScroll(callback) {
  let isScheduled = false;
  const schedule = () => {
    if (!isScheduled) {
      isScheduled = true;
      requestAnimationFrame(() => {
        isScheduled = false;
        callback();
      });
    }
  };
  addEventListener("scroll", schedule, { passive: true });
  addEventListener("resize", schedule);
}
