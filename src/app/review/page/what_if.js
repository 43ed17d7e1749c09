// The form that runs inputs of the reader's own through cobeq's model of the COBOL.
import { call, linkTo, messageOf } from "./api.js";
import { capitalised, element, faint, fill, lines, table, warning } from "./dom.js";
import { draftOf } from "./drafts.js";
import { InputEditor } from "./input_editor.js";
import { abendInWords, pathsInWords, sentence, valueList } from "./values.js";

/** @param {string} title @param {ModelRun} run @param {ModelRun} other */
function answerOf(title, run, other) {
  const { $abend, ...outputs } = run.expect;
  return element("div", {}, element("h4", {}, title),
    $abend !== undefined && warning(`The program ${abendInWords(String($abend))}.`),
    run.problem ? `No known result: ${run.problem}` : valueList(outputs, [other.expect]));
}

/** @param {Session} session @param {WhatIf} result */
function resultOf(session, { legacy, decided, entries, exclusions }) {
  const path = decided.path.map(({ rule, times, words }) => [
    [element("a", { href: linkTo(session.index, rule) }, rule), times > 1 && faint(` ×${times}`)],
    lines(words.when.map(sentence)), lines(words.then.map(sentence))]);
  const sums = decided.arithmetic.map(({ key, steps }) =>
    [pathsInWords(key), lines(steps.map((step) => element("code", {}, step)))]);
  return [
    element("div", { className: "beside" }, entries.length === 0
      ? answerOf("Answer", decided, legacy)
      : [answerOf(`Answer as decided (ledger entry ${entries.join(", ")})`, decided, legacy),
        answerOf("Legacy answer", legacy, decided)]),
    exclusions.length > 0 &&
      warning(`These inputs meet a rule that is excluded (ledger entry ${exclusions.join(", ")}).`),
    element("h4", {}, "The rules that apply, in order"), table("", ["Rule", "When", "Then"], path),
    sums.length > 0 && element("details", {}, element("summary", {}, "The arithmetic"),
      table("", ["Output", "Steps"], sums)),
  ];
}

/**
 * The form, and the way to start it from another fixture.
 * @param {Session} session @param {string} rule @param {WhatIfStart} start
 */
export function whatIfOf(session, rule, start) {
  const draft = draftOf(session, `What if ${rule}`);
  const [origin, fields] = [element("p"), element("div")];
  const result = element("div", { ariaLive: "polite" });
  let edits = 0;
  const outdate = () => {
    edits += 1;
    fill(result);
  };
  const editor = new InputEditor(fields, start, (given) => {
    draft.write(given);
    outdate();
  });
  const open = (/** @type {Values} */ given, /** @type {string} */ source) => {
    fill(origin, faint(`From ${source}. Run by cobeq's model of the COBOL; nothing is recorded.`));
    editor.open(given);
    outdate();
  };
  const startFrom = (/** @type {{ id: string, given: Values }} */ { id, given }) => {
    open(given, `the inputs of fixture ${id}`);
    draft.write(given);
    fields.querySelector("input")?.focus();
  };
  const typed = draft.read();
  open(typed ?? start.given, typed ? "your last inputs" : `the inputs of fixture ${start.fixture}`);
  const form = element("form", { ariaLabel: "What if" }, origin, fields,
    element("div", { className: "buttons" }, element("button", { className: "primary" }, "Run"),
      element("button", {
        type: "button", onclick: () => startFrom({ id: start.fixture, given: start.given }),
      }, "Start again")),
    result);
  form.onsubmit = async (event) => {
    event.preventDefault();
    const asked = edits;
    const shown = await call("what-if", { decision: session.index, given: editor.given }).then(
      (answer) => resultOf(session, answer),
      (error) => {
        if (asked === edits) editor.markFault(messageOf(error));
        return warning(capitalised(pathsInWords(messageOf(error))));
      });
    if (asked === edits) fill(result, shown);
  };
  return { form, startFrom };
}
