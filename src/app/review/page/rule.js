// One rule: its words beside its COBOL, its fixtures, and what can be decided of it.
import { call } from "./api.js";
import {
  adoption, amendment, approval, exclusion, naming, preservation, propose,
} from "./decide.js";
import {
  badge, button, capitalised, counted, element, faint, fill, lines, table, warning,
} from "./dom.js";
import { ledgerTable } from "./overview.js";
import { ruleInWords, valueList } from "./values.js";
import { whatIfForm } from "./what_if.js";

const keywords = new Set(("ADD AND BY CALL COMPUTE CONTINUE DISPLAY DIVIDE ELSE END-EVALUATE " +
  "END-EXEC END-IF END-PERFORM EVALUATE EXEC FROM GIVING GO GOBACK IF INITIALIZE INTO MOVE " +
  "MULTIPLY NOT OR OTHER PERFORM READ ROUNDED SEARCH SET STRING SUBTRACT THRU TO TRUE UNTIL " +
  "VARYING WHEN WRITE").split(" "));

/** @param {string} line */
function highlighted(line) {
  return line.split(/('[^']*'|"[^"]*"|[\w-]+(?:\.\d+)?)/).map((word) => {
    if (keywords.has(word.toUpperCase())) return element("b", {}, word);
    return /^(['"]|[\d.]+$)/.test(word) ? element("em", {}, word) : word;
  });
}

/** @param {Rule} rule */
function sourceOf({ source }) {
  if (source.length === 0) return element("p", {}, "The source is not at hand, or has changed.");
  return element("div", { className: "source", tabIndex: 0, role: "group", ariaLabel: "COBOL" },
    source.map(({ number, text, own }, at) => {
      const followsGap = at > 0 && source[at - 1].number !== number - 1;
      return element("div", { className: `${own ? "own" : ""} ${followsGap ? "gap" : ""}` },
        element("i", {}, String(number)), highlighted(text));
    }));
}

/** @param {Result} result */
function resultOf({ status, faults }) {
  const verdict = { passed: "equal", failed: "different" }[status] ?? "untested";
  return lines([badge(verdict, status), ...faults.slice(0, 5).map((fault) => faint(fault))]);
}

/**
 * @param {Session} session @param {{fixtures: CheckedFixture[]}} owner
 * @param {(given: Values) => void} startFrom
 */
function fixtureTable(session, { fixtures }, startFrom) {
  const onMainframe = fixtures.some((one) => one.mainframe.status !== "no result");
  const givens = fixtures.map((one) => one.given);
  const expects = fixtures.map((one) => one.expect);
  const columns = ["Fixture", "Inputs", "Expected", "New system", "Legacy program"];
  return table("fixtures", [...columns, ...(onMainframe ? ["Mainframe"] : []), "What if"],
    fixtures.map((one) => [
      lines([element("strong", {}, one.id), one.why, one.class && faint(`Class ${one.class}`),
        !one.fires && faint("just outside the rule")]),
      valueList(one.given, givens),
      [valueList(one.expect, one.legacy ? [one.legacy] : expects),
        one.legacy && [element("h4", {}, "Legacy answer"), valueList(one.legacy, [one.expect])]],
      resultOf(one.run), resultOf(one.confirm),
      ...(onMainframe ? [[resultOf(one.mainframe), one.mainframe.status === "failed" &&
        button("Adopt", () => propose(session, adoption([one.id])))]] : []),
      button("Try", () => startFrom(one.given))]));
}

/** @param {Session} session @param {TableRows} rows @param {(given: Values) => void} startFrom */
function tableRows(session, rows, startFrom) {
  const { count, passed, failed, fixtures } = rows;
  return element("details", { open: failed > 0 },
    element("summary", {}, `${counted(count, "fixture")} for the rows of ${rows.table}: the new ` +
      `system passed ${passed}, and failed ${failed}`),
    fixtures.length < count &&
      element("p", {}, faint(`Only ${fixtures.length} are shown, and any that failed come first.`)),
    fixtureTable(session, rows, startFrom));
}

/** @param {Rule} rule */
function retiredTable({ retired }) {
  const rows = retired.map((one) =>
    [one.id, valueList(one.given), valueList(one.expect), one.fate]);
  return rows.length > 0 && element("details", {},
    element("summary", {}, `Fixtures that no longer bind (${rows.length})`),
    table("fixtures", ["Fixture", "Inputs", "Expected then", "What became of it"], rows));
}

/**
 * @param {Session} session @param {ListedRule} listed
 * @param {Rule} rule @param {Entry[]} entries
 */
function decisionButtons(session, listed, rule, entries) {
  const amended = entries.filter((one) => one.state === "in force" && one.when).at(-1);
  /** @type {[string, () => Proposal][]} */
  const proposals = [
    ["Approve", () => approval([listed.id])],
    ["Amend", () => amendment(listed.id, rule, amended?.when ?? rule.condition)],
    ["Exclude", () => exclusion([listed.id])],
    ["Preserve an oddity", () => preservation(listed.id)],
    ["Name", () => naming(listed)],
  ];
  return element("div", { className: "buttons" },
    proposals.map(([text, make]) => button(text, () => propose(session, make()))));
}

/** @param {Session} session @param {ListedRule} listed */
export async function ruleOf(session, listed) {
  const rule = await call("rule", { decision: session.index, rule: listed.id });
  const entries = session.decision.ledger.filter((entry) => entry.rules.includes(listed.id));
  const meaning = session.decision.verdicts.find((one) => one.name === listed.verdict)?.meaning;
  const given = rule.fixtures[0]?.given ?? rule.sample;
  const whatIf = element("div", {}, given && whatIfForm(session, given));
  const startFrom = (/** @type {Values} */ values) => {
    fill(whatIf, whatIfForm(session, values));
    whatIf.querySelector("input")?.focus();
  };
  return [
    element("h2", {}, listed.id, listed.name && `: ${listed.name}`, " ", badge(listed.verdict),
      listed.proviso && [" ", faint(listed.proviso)]),
    element("p", {}, rule.reason ? capitalised(rule.reason) : meaning, element("br"),
      faint(`Legacy values confirmed ${rule.confirmed}.`,
        listed.fixtureClass && ` The mildest class that shows it is ${listed.fixtureClass}.`)),
    rule.gaps.map((gap) => warning(`${capitalised(gap)}.`)),
    session.decision.warnings.map(warning), decisionButtons(session, listed, rule, entries),
    element("div", { className: "beside" },
      element("section", {}, element("h3", {}, "In plain words"), ruleInWords(listed.words),
        rule.legacy && element("div", { className: "was" },
          element("p", {}, "In the legacy program:"), ruleInWords(rule.legacy))),
      element("section", {}, element("h3", {}, `In ${rule.file}`), sourceOf(rule))),
    rule.findings.length > 0 && [element("h3", {}, "Findings"), lines(rule.findings)],
    entries.length > 0 && [element("h3", {}, "Decisions"), ledgerTable(session, entries)],
    given && [element("h3", {}, "What if"),
      element("p", {}, faint("Run by cobeq's model of the COBOL. Nothing is recorded.")),
      whatIf],
    element("h3", {}, "Fixtures and results"),
    rule.fixtures.length > 0 && fixtureTable(session, rule, startFrom),
    rule.tables.map((rows) => tableRows(session, rows, startFrom)),
    rule.fixtures.length + rule.tables.length === 0 && element("p", {}, "None."),
    retiredTable(rule),
  ];
}
