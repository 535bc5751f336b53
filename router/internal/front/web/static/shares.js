// Fills in each repo's share of unresolved names. One costs the server seconds, so they are fetched one at a time,
// and only for the rows that come into view.
import { fetchPart } from "./dom.js";

/** @param {HTMLAnchorElement} link */
async function measure(link) {
  link.ariaBusy = "true";
  try {
    link.replaceWith(await fetchPart(`${link.href}&part=share`));
  } catch (error) {
    link.ariaBusy = null;
    link.title = error instanceof Error ? error.message : String(error);
  }
}

let queue = Promise.resolve();
const observer = new IntersectionObserver((entries) => {
  for (const { isIntersecting, target } of entries) {
    if (isIntersecting && target instanceof HTMLAnchorElement) {
      observer.unobserve(target);
      queue = queue.then(() => measure(target));
    }
  }
});
for (const link of document.querySelectorAll("a.measure")) {
  observer.observe(link);
}
