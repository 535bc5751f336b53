// Fills in the blame gutter of a file, once the source is on the page.
import { element, fetchOK } from "./dom.js";
import { loadedLines, rowAt } from "./lines.js";
import { describeFailure } from "./version.js";

/** @typedef {{label: string, title: string, url: string, downstream: boolean, ranges: [number, number][]}} Commit */

/** A long range names its commit again after this many lines, so that every screenful does. */
const linesPerLabel = 20;

/**
 * @param {Commit} commit
 * @param {number} offset The line's place in its range. Most lines show their commit only on hover.
 */
function cellOf(commit, offset) {
  const isFirst = offset === 0;
  const link = Object.assign(document.createElement("a"), { href: commit.url, title: commit.title });
  link.textContent = commit.label;
  link.tabIndex = isFirst ? 0 : -1;
  const cell = Object.assign(document.createElement("span"), { className: "blame" });
  cell.classList.toggle("first", isFirst);
  cell.classList.toggle("labelled", offset % linesPerLabel === 0);
  cell.classList.toggle("downstream", commit.downstream);
  cell.append(link);
  return cell;
}

/**
 * Starts to load the blame, if the page asks for it.
 * @param {HTMLElement} source
 */
export function showBlame(source) {
  const bar = element("#blame", HTMLFormElement);
  const status = element("#blame [role=status]", HTMLElement);
  /** @type {Commit[]} */
  let commits = [];
  const fill = () => {
    const { from, to } = loadedLines();
    for (const commit of commits) {
      for (const [first, last] of commit.ranges) {
        for (let line = Math.max(first, from); line <= Math.min(last, to); line++) {
          const row = rowAt(line);
          if (row && !row.querySelector(".blame")) {
            row.append(cellOf(commit, line - first));
          }
        }
      }
    }
  };
  /** @param {string} url */
  const load = async (url) => {
    commits = await (await fetchOK(url)).json();
    fill();
    return commits.some((commit) => commit.downstream) ? "Green lines are downstream." : "";
  };
  if (bar?.dataset.gutter && status) {
    load(bar.dataset.gutter).then(
      (note) => (status.textContent = note),
      (error) => Object.assign(status, { className: "bad", textContent: describeFailure(error) }),
    );
  }
  source.addEventListener("lines", fill);
}
