// The form that runs inputs of the reader's own through cobeq's model of the COBOL.
import { call, linkTo, messageOf } from "./api.js";
import { capitalised, element, faint, fill, labelled, lines, table, warning } from "./dom.js";
import { leavesOf, mapLeaves, sentence, valueList } from "./values.js";

/** @param {string} title @param {ModelRun} run @param {ModelRun} other */
function answerOf(title, run, other) {
  return element("div", {}, element("h4", {}, title),
    run.problem ? `No known result: ${run.problem}` : valueList(run.expect, [other.expect]));
}

/** @param {Session} session @param {WhatIf} result */
function resultOf(session, { legacy, decided, entries, exclusions }) {
  const path = decided.path.map(({ rule, times, words }) => [
    [element("a", { href: linkTo(session.index, rule) }, rule), times > 1 && faint(` ×${times}`)],
    lines(words.when.map(sentence)), lines(words.then.map(sentence))]);
  const sums = decided.arithmetic.map(({ key, steps }) =>
    [key, lines(steps.map((step) => element("code", {}, step)))]);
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

/** @param {Session} session @param {Values} given The inputs to start from. */
export function whatIfForm(session, given) {
  const inputs = new Map([...leavesOf(given)].map(([path, value]) =>
    [path, element("input", { value, spellcheck: false })]));
  const result = element("div", { ariaLive: "polite" });
  const form = element("form", { ariaLabel: "What if" },
    element("div", { className: "fields" }, [...inputs].map(([path, one]) => labelled(path, one))),
    element("div", { className: "buttons" }, element("button", { className: "primary" }, "Run")),
    result);
  let edits = 0;
  form.oninput = () => {
    edits += 1;
    fill(result);
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    const asked = edits;
    const edited = mapLeaves(given, (path, leaf) => inputs.get(path)?.value ?? leaf);
    const shown = await call("what-if", { decision: session.index, given: edited }).then(
      (answer) => resultOf(session, answer), (error) => warning(capitalised(messageOf(error))));
    if (asked === edits) fill(result, shown);
  };
  return form;
}
