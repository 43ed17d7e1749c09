// The decisions that a reviewer can record. amend.js has the amendment.
import { counted, element, labelled } from "./dom.js";

/** @param {string[]} ids */
function subjectOf(ids) {
  return ids.length === 1 ? ids[0] : counted(ids.length, "rule");
}

/** @param {string[]} rules @returns {Proposal} */
export function exclusion(rules) {
  return {
    title: `Exclude ${subjectOf(rules)}`,
    explanation: "The new system will not be tested on this. The report lists it as not tested.",
    request: { kind: "exclude", rules },
  };
}

/** @param {string} name @returns {Proposal} */
export function exclusionOfClass(name) {
  return {
    title: `Exclude the ${name} fixtures`,
    explanation: "The new system will not be tested on them, nor on any that come later. The " +
      "report lists the rules and sides that only they showed.",
    request: { kind: "exclude", classes: [name] },
  };
}

/** @param {string[]} rules @returns {Proposal} */
export function approval(rules) {
  return {
    title: `Approve ${subjectOf(rules)}`,
    explanation: "You have read this, and it is what the business wants. No verdict changes.",
    request: { kind: "approve", rules },
  };
}

/** @param {string} id @returns {Proposal} */
export function preservation(id) {
  return {
    title: `Preserve ${id}`,
    explanation: "The rule looks like a mistake, and the new system is to keep it on purpose.",
    request: { kind: "preserve", rules: [id] },
  };
}

/** @param {ListedRule} rule @returns {Proposal} */
export function naming(rule) {
  const name = element("input", { name: "name", required: true, value: rule.name });
  return {
    title: `Name ${rule.id}`,
    explanation: "The name stands beside the rule, here and in the report.",
    request: { kind: "name", rules: [rule.id] },
    fields: [labelled("Business name", name)],
    read: () => ({ name: name.value }),
  };
}

/** @param {string[]} fixtures None for all that were refuted. @returns {Proposal} */
export function adoption(fixtures) {
  return {
    title: "Adopt what the mainframe answered",
    explanation: "Where the mainframe gave another answer than cobeq worked out, the new system " +
      "will be held to that of the mainframe.",
    request: { kind: "adopt", fixtures },
  };
}

/** @param {Entry} entry @returns {Proposal} */
export function withdrawal(entry) {
  return {
    title: `Withdraw entry ${entry.entry}`,
    explanation: `It stays in the ledger, and has no effect any more: ${entry.summary}.`,
    request: { kind: "withdraw", withdraws: entry.entry },
  };
}

/** @param {Decision} decision @returns {Proposal} */
export function signOff(decision) {
  return {
    title: `Sign off ${decision.name}`,
    explanation: "You accept the evidence as the preview gives it, with any failures. The " +
      "sign-off goes stale if a fixture or a result changes.",
    request: { kind: "sign-off" },
  };
}
