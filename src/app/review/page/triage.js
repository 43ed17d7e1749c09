// The parallel run: its gate, its groups of differences, and the category that each is given.
import { linkTo } from "./api.js";
import { signOff } from "./decide.js";
import { propose } from "./dialog.js";
import {
  badge, button, capitalised, element, faint, labelled, lines, table, warning,
} from "./dom.js";

/** The verdict whose colour each state of a group has. @type {{ [state: string]: string }} */
const tones = { decided: "changed", accepted: "equal", "to sign off": "untested" };

/** @param {Traffic} traffic @param {Group} group @returns {Proposal} */
function categorising(traffic, group) {
  const category = element("select", { name: "category", required: true },
    new Option("Choose one", ""),
    traffic.categories.map(({ name, meaning }) => new Option(capitalised(meaning), name)));
  return {
    title: `Triage ${group.id}`,
    explanation: `${capitalised(group.text)}. If the new code or the comparison is wrong, the ` +
      "gate stays shut until that is mended. Any other category passes once it is signed off.",
    request: { kind: "triage", groups: [group.id] },
    fields: [labelled("Category", category)],
    read: () => ({ category: category.value }),
  };
}

/** @param {Traffic} traffic @returns {Proposal} */
function owning(traffic) {
  const owner = element("input", { name: "owner", required: true, value: traffic.owner });
  return {
    title: "Name the owner of the triage",
    explanation: "The report names this person or role as the one who answers for the triage.",
    request: { kind: "triage" },
    fields: [labelled("Owner", owner)],
    read: () => ({ owner: owner.value }),
  };
}

/** @param {Session} session @param {Group} group @param {boolean} isStale */
function rowOf(session, group, isStale) {
  const { traffic, ledger } = session.decision;
  const entry = ledger.find((one) => one.entry === group.entry);
  const category = traffic.categories.find((one) => one.name === entry?.category);
  return [
    lines([element("code", {}, group.id),
      group.rule && element("a", { href: linkTo(session.index, group.rule) }, group.rule)]),
    lines([capitalised(group.text), ...group.examples.map((one) => faint(one))]),
    lines([badge(tones[group.state] ?? "different", group.state),
      category && capitalised(category.meaning),
      entry && faint(`${entry.reviewer}, ${entry.date}: ${entry.reason}`)]),
    !isStale && group.state !== "decided" &&
      button("Triage", () => propose(session, categorising(traffic, group))),
  ];
}

/** @param {Session} session */
export function triageOf(session) {
  const { traffic } = session.decision;
  const heading = element("h2", {}, "The parallel run");
  if (traffic.runs.length === 0) {
    return [heading, element("p", {}, "No real records have been replayed or reconciled.")];
  }
  return [
    heading,
    traffic.obstacles.length > 0
      ? warning(`The gate is not met: ${traffic.obstacles.join("; ")}.`)
      : element("p", {}, element("strong", {}, "The gate is met.")),
    element("p", {}, `Owner of the triage: ${traffic.owner || "nobody has been named"}. `,
      `Covered a month end: ${traffic.monthEnd}.`),
    element("div", { className: "buttons" },
      button("Name the owner", () => propose(session, owning(traffic))),
      button("Sign off", () => propose(session, signOff(session.decision)))),
    traffic.runs.map((run) => [
      element("h3", {}, run.label), element("p", {}, `${run.headline}.`),
      run.stale && warning("This run is stale, and must be repeated."),
      run.groups.length > 0 && table("groups", ["Group", "Differences", "State", "Action"],
        run.groups.map((group) => rowOf(session, group, run.stale)))]),
  ];
}
