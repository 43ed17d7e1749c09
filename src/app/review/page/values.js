// A fixture's values and a rule's words, for reading.
import { linkTo } from "./api.js";
import { element, faint, lines } from "./dom.js";

const mostShown = 6;

/** @type {Record<string, string>} */
const dollarKeys = {
  $clock: "the date and time", $returnCode: "return code", $abend: "abnormal end",
  $display: "displayed", $calls: "requests", $before: "earlier calls", $verb: "action",
  $key: "record number", $tables: "tables", $files: "files", $written: "what is written",
};

/** @type {Record<string, string>} */
const abends = {
  S0C7: "it calculates with a field that holds no number", S0C9: "it divides by zero",
  S0CB: "it divides by zero", S0CF: "it divides by zero",
  S0C4: "it reaches storage that is not its own",
  ASRA: "a calculation or a reference to storage fails",
  U4038: "it meets an error that it does not handle",
};

/** What a file's status means, before the file's name. @type {Record<string, string>} */
const statuses = {
  10: "no more records in", 22: "the key is already in", 23: "record not found in",
  30: "a read or write error in", 35: "file not found:", NOTFND: "record not found in",
  DUPREC: "the key is already in", 100: "row not found in",
};

/** Reads behind "the program". @param {string} code */
export function abendInWords(code) {
  const why = abends[code] ?? (/^(S[0-9A-F]{3}|A[A-Z0-9]{3})$/.test(code)
    ? "the system stops it" : "it calls for that itself");
  return `stops abnormally, with code ${code}, because ${why}`;
}

/** What one of a list is called. @param {string} path */
export function recordNoun(path) {
  const nouns = { $tables: "row", $replies: "reply", $display: "line", $before: "call" };
  return Object.entries(nouns).find(([key]) => path.startsWith(key))?.[1] ?? "record";
}

/**
 * `ACCOUNTS, record 2, BALANCE` for each `$files.ACCOUNTS[1].BALANCE`, which counts from 0.
 * @param {string} text
 */
export function pathsInWords(text) {
  const lead = { files: "", tables: "", written: "written to ", replies: "replies to " };
  const ways =
    /\$(files|tables|written|replies)\.|(\$[a-zA-Z]+)\.?|\[(\d+)\](\.?)|"(?:[^"\\]|\\.)*"/g;
  let noun = "record";
  return text.replace(ways, (whole, store, key, index, dot) => {
    if (index) return `, ${noun} ${Number(index) + 1}${dot && ", "}`;
    if (store || /^\$(display|before|calls)/.test(whole)) noun = recordNoun(whole);
    if (store) return lead[/** @type {keyof typeof lead} */ (store)];
    return dollarKeys[key] ? dollarKeys[key] + whole.slice(key.length) : whole;
  });
}

/**
 * Each plain value under the way to it.
 * @param {Json} value @returns {[string, string | null][]}
 */
function leavesOf(value, path = "") {
  if (Array.isArray(value)) return value.flatMap((one, at) => leavesOf(one, `${path}[${at}]`));
  if (value === null) return [[path, null]];
  if (typeof value !== "object") return [[path, String(value)]];
  return Object.entries(value)
    .flatMap(([key, one]) => leavesOf(one, path ? `${path}.${key}` : key));
}

/** @param {string} path @param {string | null} leaf */
function leafInWords(path, leaf) {
  if (!leaf) return faint(leaf === null ? "no value" : "blank");
  if (path === "$abend") return abendInWords(leaf);
  const file = /^\$replies\.\S+ (?:\S+ )*(\S+)\[\d+\]\.status$/.exec(path)?.[1];
  return file && statuses[leaf] ? `${leaf}, ${statuses[leaf]} ${file}` : leaf;
}

/** Neighbours of one record name it once. @param {[string, string | null][]} pairs */
function pairList(pairs) {
  const recordOf = (/** @type {string} */ path) => /^\$.*\]\./.exec(path)?.[0] ?? "";
  return element("div", { className: "values" }, pairs.map(([path, leaf], at) => {
    const record = recordOf(path);
    const isFirst = record && record !== recordOf(pairs[at - 1]?.[0] ?? "");
    return [isFirst && element("h5", {}, pathsInWords(record.slice(0, -1))),
      element("dl", { className: record && "inner" },
        element("dt", {}, pathsInWords(path.slice(record.length))),
        element("dd", {}, leafInWords(path, leaf)))];
  }));
}

/**
 * Of many values, those come first that `matters` names, then those that are not the same in all of
 * `others`, and then those that are neither zero nor blank. The rest are folded.
 * @param {Values} values
 * @param {Values[]} others
 * @param {string[]} matters
 */
export function valueList(values, others = [], matters = []) {
  const pairs = leavesOf(values);
  if (pairs.length <= mostShown + 1) return pairList(pairs);
  const leaves = others.slice(0, 10).map((one) => new Map(leavesOf(one)));
  const names = new Set([...matters, "$abend", "status"]);
  const rank = (/** @type {[string, string | null]} */ [path, leaf]) =>
    (names.has(path) || names.has(path.slice(path.lastIndexOf(".") + 1)) ? 0 : 4) +
    (leaves.some((one) => one.get(path) !== leaf) ? 0 : 2) + (/^[0.]*$/.test(leaf ?? "") ? 1 : 0);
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

/** @param {ListedRule} rule */
export function mainConditionOf({ name, main }) {
  return name || (main ? `when ${main}` : "always");
}

/** Its id with its name or main condition. @param {Session} session @param {string} id */
export function ruleLabel(session, id) {
  const rule = session.decision.rules.find((one) => one.id === id);
  return rule ? [`${id}, `, sentence(mainConditionOf(rule))] : id;
}

/** @param {Session} session @param {string} id */
export function ruleLink(session, id) {
  return element("a", { href: linkTo(session.index, id) }, ruleLabel(session, id));
}
