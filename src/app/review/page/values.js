// A fixture's values and a rule's words, for reading.
import { element, faint, lines } from "./dom.js";

const mostShown = 6;

/**
 * Each plain value with the way to it, as in `$files.ACCOUNTS[1].BALANCE`.
 * @param {Json} value
 * @param {(path: string, leaf: string) => Json} visit Gives the leaf of the copy that is returned.
 * @returns {Json}
 */
export function mapLeaves(value, visit, path = "") {
  if (Array.isArray(value)) {
    return value.map((one, at) => mapLeaves(one, visit, `${path}[${at + 1}]`));
  }
  if (value === null || typeof value === "boolean") return value;
  if (typeof value !== "object") {
    const leaf = visit(path, String(value));
    return leaf === String(value) ? value : leaf;
  }
  return Object.fromEntries(Object.entries(value).map(([key, one]) =>
    [key, mapLeaves(one, visit, path ? `${path}.${key}` : key)]));
}

/** @param {Values} values */
export function leavesOf(values) {
  /** @type {Map<string, string>} */
  const leaves = new Map();
  mapLeaves(values, (path, leaf) => (leaves.set(path, leaf), leaf));
  return leaves;
}

/** @param {[string, string][]} pairs */
function pairList(pairs) {
  return element("dl", { className: "values" }, pairs.map(([path, leaf]) =>
    [element("dt", {}, path), element("dd", {}, leaf === "" ? faint("blank") : leaf)]));
}

/**
 * Of many values, those come first that are not the same in all of `others`, and then those that
 * are neither zero nor blank. The rest are folded.
 * @param {Values} values
 * @param {Values[]} others
 */
export function valueList(values, others = []) {
  const pairs = [...leavesOf(values)];
  if (pairs.length <= mostShown + 1) return pairList(pairs);
  const leaves = others.slice(0, 10).map(leavesOf);
  const rank = (/** @type {[string, string]} */ [path, leaf]) =>
    (leaves.some((one) => one.get(path) !== leaf) ? 0 : 2) + (/^[0.]*$/.test(leaf) ? 1 : 0);
  pairs.sort((a, b) => rank(a) - rank(b));
  const summary = element("summary", {}, `${pairs.length - mostShown} more`);
  return [pairList(pairs.slice(0, mostShown)),
    element("details", {}, summary, pairList(pairs.slice(mostShown)))];
}

/** With its asides, the COBOL names in brackets, faint. @param {string} words */
export function sentence(words) {
  return words.split(/('[^']*'| \[[^\]]*\])/)
    .map((part) => (part.startsWith(" [") ? faint(part) : part));
}

/** @param {Words} words */
export function ruleInWords({ when, then }) {
  const conditions = when.map((one, at) => [at > 0 && faint("and "), sentence(one)]);
  return element("div", { className: "words" },
    element("h4", {}, "When"), lines(when.length > 0 ? conditions : ["always"]),
    element("h4", {}, "Then"), lines(then.map(sentence)));
}
