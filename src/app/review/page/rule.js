// One rule: its words beside its COBOL, its fixtures, and what can be decided of it.
import { amendment } from "./amend.js";
import { call, linkTo, messageOf } from "./api.js";
import { approval, exclusion, naming, preservation } from "./decide.js";
import { propose } from "./dialog.js";
import {
  badge, button, capitalised, counted, element, faint, lines, say, table, warning,
} from "./dom.js";
import { fixtureTable } from "./fixtures.js";
import { quotation } from "./outcomes.js";
import { ledgerTable } from "./overview.js";
import { mainConditionOf, ruleInWords, valueList } from "./values.js";
import { whatIfOf } from "./what_if.js";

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

/** @param {TableRows} rows @param {(fixtures: CheckedFixture[]) => Child} tableOf */
function tableRows({ table, count, passed, failed, fixtures }, tableOf) {
  return element("details", { open: failed > 0 },
    element("summary", {}, `${counted(count, "fixture")} for the rows of ${table}: the new ` +
      `system passed ${passed}, and failed ${failed}`),
    fixtures.length < count &&
      element("p", {}, faint(`Only ${fixtures.length} are shown, and any that failed come first.`)),
    tableOf(fixtures));
}

/** @param {Rule} rule */
function retiredTable({ retired }) {
  const rows = retired.map((one) => [one.id, valueList(one.given), valueList(one.expect),
    lines([one.fate, `Reason: ${one.reason}`])]);
  return rows.length > 0 && element("details", { open: rows.length <= 5 },
    element("summary", {}, `Fixtures that no longer bind (${rows.length})`),
    table("fixtures retired", ["Fixture", "Inputs", "Expected then", "What became of it"], rows));
}

/** @param {Session} session @param {ListedRule} listed */
function decisionButtons(session, listed) {
  /** @type {[string, () => Proposal | Promise<Proposal>][]} */
  const proposals = [
    ["Approve", () => approval([listed.id])],
    ["Amend", () => amendment(session, listed.id)],
    ["Exclude", () => exclusion([listed.id])],
    ["Preserve an oddity", () => preservation(listed.id)],
    ["Name", () => naming(listed)],
  ];
  return element("div", { className: "buttons" }, proposals.map(([text, make]) =>
    button(text, () => Promise.resolve(make()).then((proposal) => propose(session, proposal),
      (error) => say(messageOf(error), true)))));
}

/** @param {string} spot @param {string} title */
function heading(spot, title) {
  const made = element("h3", {}, title);
  made.dataset.spot = spot;
  return made;
}

/** It stays in view. @param {Session} session @param {ListedRule} listed @param {Rule} rule */
function barOf(session, listed, rule) {
  const failed = rule.fixtures.filter((one) => one.failed).length +
    rule.tables.reduce((sum, rows) => sum + rows.failed, 0);
  // It only scrolls, so that Back leaves the rule and a what-if keeps its answer.
  const link = (/** @type {string} */ spot, /** @type {string} */ text) => element("a", {
    href: linkTo(session.index, listed.id, spot),
    onclick(event) {
      event.preventDefault();
      document.querySelector(`[data-spot="${spot}"]`)?.scrollIntoView();
    },
  }, text);
  return element("nav", { className: "bar", ariaLabel: "This rule" },
    element("span", {}, element("strong", {}, listed.id), ` ${mainConditionOf(listed)}`),
    link("rule", "Rule"), rule.start && link("what-if", "What if"),
    link("fixtures", failed > 0 ? `Fixtures (${failed} failed)` : "Fixtures"));
}

/** @param {Session} session @param {ListedRule} listed @param {Rule} rule */
function standingOf(session, listed, rule) {
  const meaning = session.decision.verdicts.find((one) => one.name === listed.verdict)?.meaning;
  const title = element("h2", {}, listed.id, listed.name && `: ${listed.name}`, " ",
    badge(listed.verdict), listed.proviso && [" ", faint(listed.proviso)],
    listed.decided.includes("approve") && element("span", { className: "approved" }, "approved"));
  title.dataset.spot = "rule";
  return [title,
    element("p", {}, rule.reason ? capitalised(rule.reason) : meaning, element("br"),
      listed.verdict !== "unreachable" && faint(`Legacy values confirmed ${rule.confirmed}.`,
        listed.fixtureClass && ` The mildest class that shows it is ${listed.fixtureClass}.`)),
    rule.gaps.map((gap) => warning(`${capitalised(gap)}.`)),
    session.decision.warnings.map(warning)];
}

/** @param {Session} session @param {ListedRule} listed */
export async function ruleOf(session, listed) {
  const rule = await call("rule", { decision: session.index, rule: listed.id });
  const entries = session.decision.ledger.filter((entry) => entry.rules.includes(listed.id));
  const whatIf = rule.start && whatIfOf(session, listed.id, rule.start);
  const matters = [...listed.words.when, ...listed.words.then].join(" ").split(/[^\w-]+/);
  const tableOf = (/** @type {CheckedFixture[]} */ fixtures) =>
    fixtureTable(session, fixtures, { matters, rule: listed.id, startFrom: whatIf?.startFrom });
  return [
    barOf(session, listed, rule), standingOf(session, listed, rule),
    decisionButtons(session, listed),
    element("div", { className: "beside" },
      element("section", {}, element("h3", {}, "In plain words"), ruleInWords(listed.words),
        quotation((await session.comments)[listed.id] ?? [], 4),
        rule.legacy && element("div", { className: "was" },
          element("p", {}, "In the legacy program:"), ruleInWords(rule.legacy))),
      element("section", {}, element("h3", {}, `In ${rule.file}`), sourceOf(rule))),
    rule.findings.length > 0 && [element("h3", {}, "Findings"), lines(rule.findings)],
    entries.length > 0 && [element("h3", {}, "Decisions"), ledgerTable(session, entries)],
    whatIf && [heading("what-if", "What if"), whatIf.form],
    heading("fixtures", "Fixtures and results"),
    listed.verdict === "unreachable"
      ? element("p", {}, "No input can fire the rule, so it needs no fixture of its own.")
      : rule.fixtures.length + rule.tables.length === 0 && element("p", {}, "None."),
    rule.fixtures.length > 0 && tableOf(rule.fixtures),
    rule.tables.map((rows) => tableRows(rows, tableOf)),
    retiredTable(rule),
  ];
}
