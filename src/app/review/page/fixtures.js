// Fixtures with their results, as a table.
import { linkTo } from "./api.js";
import { adoption } from "./decide.js";
import { propose } from "./dialog.js";
import { badge, button, element, faint, lines, table } from "./dom.js";
import { pathsInWords, valueList } from "./values.js";

/** @param {string[]} faults */
export function faultList(faults) {
  const most = 5;
  return [faults.slice(0, most).map((fault) =>
    element("div", { className: "fault" }, pathsInWords(fault))),
  faults.length > most && faint(`and ${faults.length - most} more`)];
}

/** @param {Result} result */
function resultOf({ status, faults }) {
  const verdict = { passed: "equal", failed: "different" }[status] ?? "untested";
  return [badge(verdict, status), faultList(faults)];
}

/** @param {Session} session @param {CheckedFixture} one @param {string | undefined} openRule */
function aboutFixture(session, one, openRule) {
  const about = lines([element("strong", {}, one.id), one.why,
    one.class && faint(`Class ${one.class}`), !one.fires && faint("The rule does not apply here"),
    one.needsMainframe && faint("Only a mainframe can confirm it"),
    one.rule !== openRule && element("a", { href: linkTo(session.index, one.rule, one.id) },
      `Go to its rule, ${one.rule}`),
    openRule && one.failed &&
      element("a", { href: linkTo(session.index, "failures", one.id) }, "Go to its cause")]);
  about.dataset.spot = one.id;
  return about;
}

/**
 * @param {Session} session @param {CheckedFixture[]} fixtures
 * @param {{ matters: string[], rule?: string, startFrom?: (one: Fixture) => void }} page
 *   The inputs to show first; and on a rule's page, that rule, and what "Try" does.
 */
export function fixtureTable(session, fixtures, { matters, rule, startFrom }) {
  const onMainframe = fixtures.some((one) => one.mainframe.status !== "no result");
  const givens = fixtures.map((one) => one.given);
  const expects = fixtures.map((one) => one.expect);
  const columns = ["Fixture", "Inputs", "Expected", "New system", "Legacy program",
    ...(onMainframe ? ["Mainframe"] : []), ...(startFrom ? ["What if"] : [])];
  return table("fixtures", columns, fixtures.map((one) => [
    aboutFixture(session, one, rule), valueList(one.given, givens, matters),
    [valueList(one.expect, one.legacy ? [one.legacy] : expects),
      one.legacy && [element("h4", {}, "Legacy answer"), valueList(one.legacy, [one.expect])]],
    resultOf(one.run), resultOf(one.confirm),
    ...(onMainframe ? [[resultOf(one.mainframe), one.mainframe.status === "failed" &&
      button("Adopt", () => propose(session, adoption([one.id])))]] : []),
    ...(startFrom ? [button("Try", () => startFrom(one))] : [])]));
}
