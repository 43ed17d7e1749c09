// Where the new system, or the legacy program, gave another answer than was expected.
import { call } from "./api.js";
import { counted, element, faint, lines } from "./dom.js";
import { faultList, fixtureTable } from "./fixtures.js";
import { pathsInWords, ruleLink, sentence, valueList } from "./values.js";

/** @param {Session} session @param {Cause} cause */
function fixturesOf(session, { fixtures, count, matters, given, faults }) {
  if (fixtures.length === 0) {
    return [element("h4", {}, "An input that shows it"), valueList(given, [], matters),
      faultList(faults)];
  }
  return [fixtures.length < count && element("p", {}, faint(`${fixtures.length} are shown.`)),
    fixtureTable(session, fixtures, { matters })];
}

/** @param {Session} session @param {Cause} cause */
function causeOf(session, cause) {
  const outputs = cause.outputs.map(pathsInWords).join(", ");
  return element("section", {},
    element("h3", {}, `${counted(cause.count, "failure")}${outputs && ` in ${outputs}`}`,
      cause.largest && `, by as much as ${cause.largest}`, faint(` cause ${cause.id}`)),
    cause.when.length > 0 && element("p", {}, "When ", sentence(cause.when.join(" and ")), "."),
    lines(cause.rules.map((rule) => ["It lies in ", ruleLink(session, rule)])),
    fixturesOf(session, cause));
}

/** @param {Session} session */
export async function failuresOf(session) {
  const { causes, others } = await call("failures", { decision: session.index });
  return [
    element("h2", {}, "Failures"),
    causes.length + others.count === 0 && element("p", {}, session.decision.target
      ? "No current result is a failure." : "No new system has been tested."),
    causes.map((cause) => causeOf(session, cause)),
    others.count > 0 && [element("h3", {}, `${counted(others.count, "failure")} of no known cause`),
      fixturesOf(session, others)],
  ];
}
