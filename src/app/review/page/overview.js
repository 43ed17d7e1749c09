// A decision as a whole: what was tested, its verdicts, its ledger, and its sign-off.
import { adoption, exclusionOfClass, propose, signOff, withdrawal } from "./decide.js";
import {
  badge, button, capitalised, counted, element, faint, lines, table, warning,
} from "./dom.js";

/** @param {Session} session @param {Entry[]} entries */
export function ledgerTable(session, entries) {
  const isOpen = (/** @type {Entry} */ entry) =>
    entry.kind !== "withdraw" && ["in force", "stale"].includes(entry.state);
  return table("ledger", ["Entry", "What was decided", "Who, when and why", "State", "Action"],
    entries.map((entry) => [
      String(entry.entry), capitalised(entry.summary),
      lines([[element("strong", {}, entry.reviewer), `, ${entry.date}`], entry.reason]),
      lines([entry.state, faint(entry.why), faint(entry.signed ? "has a signature" : "unsigned")]),
      isOpen(entry) && button("Withdraw", () => propose(session, withdrawal(entry)))]));
}

/** @param {Session} session */
function classTable(session) {
  const { classes } = session.decision;
  if (classes.length === 0) {
    return element("p", {}, "An earlier cobeq generated these fixtures, and gave them no class.");
  }
  return table("", ["Class", "Rules", "Fixtures", "Passed", "Failed", "Meaning", "Scope"],
    classes.map(({ name, rules, fixtures, passed, failed, meaning, excluded }) => [
      element("strong", {}, name), ...[rules, fixtures, passed, failed].map(String), meaning,
      excluded
        ? badge("excluded")
        : name !== "ordinary" && fixtures > 0 &&
          button("Exclude class", () => propose(session, exclusionOfClass(name)))]));
}

/** @param {Session} session */
export function overviewOf(session) {
  const { decision } = session;
  const tested = decision.target
    ? ["Tested: ", element("code", {}, decision.target),
      decision.build ? [", build ", element("code", {}, decision.build)] : ", build not named"]
    : "No new system has been tested.";
  const verdicts = decision.verdicts.filter((one) => one.count > 0)
    .map(({ name, count, meaning }) => [badge(name), String(count), meaning]);
  const qualified = decision.rules.filter((rule) => rule.proviso);
  const wordsOf = (/** @type {ListedRule} */ rule) => `${rule.verdict} ${rule.proviso}`;
  const gaps = decision.limits.concat([...new Set(qualified.map(wordsOf))].map((words) => {
    const ids = qualified.filter((rule) => wordsOf(rule) === words).map((rule) => rule.id);
    return `${capitalised(words)}: ${ids.join(", ")}.`;
  }));
  return [
    element("h2", {}, decision.name), element("p", {}, element("strong", {}, decision.conclusion)),
    element("p", {}, tested), decision.warnings.map(warning),
    table("", ["Verdict", "Rules", "Meaning"], verdicts),
    element("h3", {}, "Fixtures"), classTable(session),
    decision.tables && element("p", {}, `Constant tables: ${decision.tables}.`),
    decision.pairs && element("p", {}, `${decision.pairs}.`),
    gaps.length > 0 && [element("h3", {}, "Gaps"), lines(gaps)],
    element("div", { className: "buttons" },
      button("Sign off", () => propose(session, signOff(decision))),
      decision.refuted > 0 && button(`Adopt ${counted(decision.refuted, "mainframe answer")}`,
        () => propose(session, adoption([])))),
    element("h3", {}, "Ledger"),
    decision.ledger.length > 0
      ? ledgerTable(session, decision.ledger)
      : element("p", {}, "No decision has been recorded. Choose a rule on the left to read it."),
  ];
}
