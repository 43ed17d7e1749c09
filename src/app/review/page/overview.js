// A decision as a whole: what was tested, its verdicts, its ledger, and its sign-off.
import { linkTo } from "./api.js";
import { adoption, exclusionOfClass, signOff, withdrawal } from "./decide.js";
import { propose } from "./dialog.js";
import {
  badge, button, capitalised, counted, element, faint, lines, table, warning,
} from "./dom.js";
import { ruleLink } from "./values.js";

/** @param {Session} session @param {Entry[]} entries */
export function ledgerTable(session, entries) {
  const isOpen = (/** @type {Entry} */ entry) =>
    entry.kind !== "withdraw" && ["in force", "stale"].includes(entry.state);
  return table("ledger", ["Entry", "What was decided", "Who, when and why", "State", "Action"],
    entries.map((entry) => [
      String(entry.entry),
      [capitalised(entry.summary), entry.kind === "sign-off" && element("details", {},
        element("summary", {}, "What was signed"), lines((entry.notes ?? []).map(capitalised)))],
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
function approvalsOf(session) {
  const { rules, ledger } = session.decision;
  const approved = rules.filter((rule) => rule.decided.includes("approve"));
  const reviewers = new Set(ledger.filter((one) =>
    one.kind === "approve" && one.state === "in force").map((one) => one.reviewer));
  return [element("h3", {}, "Approvals"),
    element("p", {}, `${approved.length} of ${counted(rules.length, "rule")} approved`,
      approved.length > 0 && `, by ${[...reviewers].join(" and ")}`, "."),
    approved.length > 0 && element("details", { open: approved.length <= 10 },
      element("summary", {}, "The approved rules"),
      lines(approved.map((rule) => ruleLink(session, rule.id))))];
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
  // A rule that cannot fire leaves nothing to test, so it is no gap.
  const qualified = decision.rules.filter((rule) => rule.proviso && rule.verdict !== "unreachable");
  const wordsOf = (/** @type {ListedRule} */ rule) => `${rule.verdict} ${rule.proviso}`;
  const gaps = decision.limits.concat([...new Set(qualified.map(wordsOf))].map((words) => {
    const ids = qualified.filter((rule) => wordsOf(rule) === words).map((rule) => rule.id);
    return `${capitalised(words)}: ${ids.join(", ")}.`;
  }));
  return [
    element("h2", {}, decision.name), element("p", {}, element("strong", {}, decision.conclusion)),
    element("p", {}, tested), decision.warnings.map(warning),
    decision.failures > 0 && element("p", {},
      element("a", { href: linkTo(session.index, "failures") },
        `The new system failed ${counted(decision.failures, "fixture")}: see where and why`)),
    table("", ["Verdict", "Rules", "Meaning"], verdicts),
    element("h3", {}, "Fixtures"), classTable(session),
    decision.tables && element("p", {}, `Constant tables: ${decision.tables}.`),
    decision.pairs && element("p", {}, `${decision.pairs}.`),
    gaps.length > 0 && [element("h3", {}, "Gaps"), lines(gaps)],
    approvalsOf(session),
    element("div", { className: "buttons" },
      button("Sign off", () => propose(session, signOff(decision))),
      decision.refuted > 0 && button(`Adopt ${counted(decision.refuted, "mainframe answer")}`,
        () => propose(session, adoption([])))),
    element("h3", {}, "Ledger"),
    decision.ledger.length > 0
      ? ledgerTable(session, decision.ledger)
      : element("p", {}, "No decision has been recorded. Choose a rule in the list to read it."),
  ];
}
