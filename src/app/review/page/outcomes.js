// The decision by its outcomes: how each output comes about, in words and decision tables.
import { call, linkTo, messageOf } from "./api.js";
import { button, element, faint, fill, labelled, say, table, warning } from "./dom.js";

const quotedComments = 2;
const linkedRules = 2;

/** @param {string[]} comments */
export function quotation(comments, most = quotedComments) {
  const quoted = comments.slice(0, most).map((one) => `“${one}”`).join(", ");
  return quoted && element("p", {}, faint(`The source's comments say: ${quoted}`));
}

/** @param {string} lead @param {string[]} when */
function conditions(lead, when) {
  return when.length > 0 && element("p", {}, `${lead} ${when.join(", and ")}.`);
}

/** @param {Session} session @param {string[]} rules */
function ruleLinks(session, rules) {
  const others = rules.length - linkedRules;
  return [rules.slice(0, linkedRules).map((id) =>
    [element("a", { href: linkTo(session.index, id) }, id), " "]),
  others > 0 && faint(`+${others}`)];
}

/** @param {Session} session @param {Step} step */
function stepOf(session, step) {
  const hasTable = step.columns.length > 0;
  return element("li", {},
    element("strong", {}, `${step.action}. `), !hasTable && ruleLinks(session, step.rows[0].rules),
    conditions(hasTable ? "In each row:" : "When", step.when), quotation(step.comments),
    hasTable && table("cases", [...step.columns, "Rules"],
      step.rows.map((row) => [...row.cells, ruleLinks(session, row.rules)])));
}

/** A long list is folded, and each part is made when it is opened.
 * @param {Child} title @param {boolean} isOpen @param {() => Child} content */
function folded(title, isOpen, content) {
  const details = element("details", { open: isOpen }, element("summary", {}, title));
  const make = () =>
    details.childElementCount === 1 && details.append(element("div", {}, content()));
  details.ontoggle = make;
  if (isOpen) make();
  return details;
}

/** @param {Session} session @param {Reading} reading */
function tablesOf(session, reading) {
  const isOpen = reading.outcomes.length <= 12;
  return [
    reading.outcomes.length + reading.constants.length === 0 &&
      element("p", {}, "No outcome has those words."),
    reading.outcomes.map((outcome) => element("section",
      { className: outcome.workingValue ? "derived" : "" },
      folded([element("strong", {}, outcome.name), " ", faint(outcome.about)], isOpen, () => [
        quotation(outcome.comments), conditions("In each step:", outcome.when),
        element("ol", {}, outcome.steps.map((step) => stepOf(session, step)))]))),
    reading.constants.map((one) => folded(element("strong", {}, `The table ${one.name}`), false,
      () => table("cases", one.columns, one.rows)))];
}

/** @param {string} name @param {string} csv */
function download(name, csv) {
  // Without a byte order mark, Excel takes UTF-8 for the system's own encoding.
  const href = URL.createObjectURL(new Blob([`\uFEFF${csv}`], { type: "text/csv" }));
  element("a", { href, download: `${name}.csv` }).click();
}

/** @param {Session} session */
export async function outcomesOf(session) {
  const ask = (/** @type {string} */ find) => call("outcomes", { decision: session.index, find });
  let shown = await ask("");
  const { reading, counts, guide } = shown;
  const tables = element("div", { className: "outcomes" }, tablesOf(session, reading));
  const words = element("input", { type: "search", name: "find-outcome" });
  const form = element("form", {}, labelled("Find in the steps and comments", words), " ",
    element("button", { type: "submit" }, "Find"), " ",
    button("Save the tables as CSV", () => download(session.decision.name, shown.csv)));
  form.onsubmit = (event) => {
    event.preventDefault();
    ask(words.value).then((answer) => {
      shown = answer;
      fill(tables, tablesOf(session, answer.reading));
    }, (error) => say(messageOf(error), true));
  };
  return [element("h2", {}, "Rules by outcome"), element("p", {}, counts), element("p", {}, guide),
    !reading.complete && warning(
      "The program is too large or too tangled to follow in full, so steps are missing."),
    conditions("The common conditions are that", reading.commonConditions), form, tables];
}
