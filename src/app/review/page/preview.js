// What an entry would do to the rules, the verdicts and the fixtures.
import { badge, capitalised, counted, element, faint, lines, table, warning } from "./dom.js";
import { ruleInWords, ruleLabel, valueList } from "./values.js";

const mostShown = 100;
const mostWarnings = 8;

/** @param {Effect} effect */
function fixtureRows(effect) {
  return effect.fixtures.slice(0, mostShown).map(({ before, after }) => {
    const { id, why, given } = /** @type {Fixture} */ (before ?? after);
    return [lines([id, faint(why)]), valueList(given),
      before ? valueList(before.expect, after ? [after.expect] : []) : faint("new fixture"),
      after ? valueList(after.expect, before ? [before.expect] : []) : faint("no longer binds")];
  });
}

/** @param {Session} session @param {Effect} effect */
function verdictTable(session, { verdicts }) {
  const rows = verdicts.slice(0, mostShown).map(({ rule, before, after }) =>
    [ruleLabel(session, rule), badge(before), badge(after)]);
  return rows.length > 0 && [
    element("h4", {}, `${counted(verdicts.length, "rule")} would have another verdict, until the ` +
      "tests are run again"),
    table("verdicts", ["Rule", "Now", "Then"], rows)];
}

/** What an amendment is proved to leave alone, and what it changes. @param {Effect} effect */
function reachList({ proved, reach }) {
  const items = [...proved, ...reach].map((one) => element("li", {}, one));
  return items.length > 0 &&
    [element("h4", {}, "How far it reaches"), element("ul", { className: "reach" }, items)];
}

/** @param {string[]} warnings */
function warningList(warnings) {
  const shown = warnings.map((one) => warning(`${capitalised(one)}.`));
  const others = shown.splice(mostWarnings);
  return [shown, others.length > 0 &&
    element("details", {}, element("summary", {}, `${others.length} more`), others)];
}

/** @param {Session} session @param {Effect} effect @param {boolean} isWhole */
export function previewOf(session, effect, isWhole) {
  const rules = effect.rules.slice(0, mostShown).map(({ id, status, before, after }) => [
    lines([id, isWhole && status !== "covered" && faint(status)]),
    before ? ruleInWords(before) : faint("new rule"), ruleInWords(after)]);
  const most = Math.max(effect.rules.length, effect.fixtures.length, effect.verdicts.length);
  return [
    element("h3", {}, "Preview"),
    element("p", {}, element("strong", {}, `${capitalised(effect.summary)}. `),
      `${counted(effect.fixtures.length, "fixture")} would change, and ${effect.unchanged} not.`,
      most > mostShown && ` Only the first ${mostShown} are shown.`),
    !isWhole && element("p", { className: "working" },
      "Now looking for new fixtures, and for all else that would change. Then you can record."),
    warningList(effect.warnings), lines(effect.notes.map((note) => faint(capitalised(note)))),
    rules.length > 0 && table("changes", ["Rule", "Before", "After"], rules),
    reachList(effect), verdictTable(session, effect),
    effect.fixtures.length > 0 && table("fixtures",
      ["Fixture", "Inputs", "Expected before", "Expected after"], fixtureRows(effect)),
  ];
}
