// The form for an amendment: a field for each threshold and amount, or else free text.
import { call } from "./api.js";
import { element, faint, labelled } from "./dom.js";

/**
 * One choice under "What changes".
 * @typedef {{ title: string, pane: HTMLElement, read(): Values, suspects(): HTMLElement[] }} Way
 */

/** @param {Part} part */
function fieldsOf(part) {
  const inputs = part.values.map(({ value, isText }, at) => element("input", {
    name: `${part.statement} ${part.cobol} ${at}`, value, spellcheck: false, autocomplete: "off",
    inputMode: isText ? "text" : "decimal", className: "value",
  }));
  const group = element("fieldset", {},
    element("legend", {}, part.key === "when" ? "When" : "Then"),
    part.values.map(({ label, value, constant }, at) => [
      labelled(label.split(/(…)/).map((one) => (one === "…" ? element("mark", {}, one) : one)),
        inputs[at]),
      faint(`Now ${value.trim() || "blank"}`,
        constant && `, from the constant ${constant}, which stays as it is for other rules`)]));
  const isChanged = (/** @type {HTMLInputElement} */ input, /** @type {number} */ at) =>
    input.value !== part.values[at].value;
  return { part, inputs, group, changed: () => inputs.filter(isChanged) };
}

/** @param {Part[]} parts @returns {Way} */
function byValues(parts) {
  const groups = parts.map(fieldsOf);
  return {
    title: "A threshold, an amount or a code",
    pane: element("div", {}, groups.map((one) => one.group)),
    read() {
      const changed = groups.filter((one) => one.changed().length > 0);
      if (changed.length > 1) {
        throw new Error("One amendment changes the fields of one box. Put the others back, " +
          "record this one, and then amend the rule again.");
      }
      const { part, inputs } = changed[0] ?? groups[0];
      return {
        [part.key]: part.cobol, statement: part.statement, values: inputs.map((one) => one.value),
      };
    },
    suspects: () => groups.flatMap((one) => one.changed()),
  };
}

/**
 * @param {string} title @param {{ key: string, statement: number, text: string }} part
 * @returns {Way}
 */
function byText(title, { key, statement, text }) {
  const area = element("textarea", {
    name: `${key} ${statement}`, className: "cobol", rows: 4, spellcheck: false, value: text,
  });
  const example = key === "when"
    ? "balance is less than $4,000.00 and tier is 'P'" : "Set fee to $15.00";
  return {
    title,
    pane: element("div", {}, labelled("New text", area),
      faint(`Use the names that the rule shows, as in “${example}”. COBOL will do too.`)),
    read: () => ({ [key]: area.value, statement }),
    suspects: () => [area],
  };
}

/** @param {Part[]} parts */
function waysOf(parts) {
  const steps = parts.filter((part) => part.key === "then");
  const condition = parts.find((part) => part.key === "when");
  const valued = parts.filter((part) => part.values.length > 0 && !part.isLoop);
  const canJoin = steps.every((one) => !one.isLoop && (steps.length === 1 || !one.holdsOthers));
  const action = { key: "then", statement: 0, text: steps.map((one) => one.text).join("\n") };
  return [
    ...(valued.length > 0 ? [byValues(valued)] : []),
    ...(canJoin ? [byText("What the rule does", action)] : []),
    ...(condition ? [byText("When the rule applies", condition)] : []),
    ...(steps.length < 2 ? [] : steps).filter((step) => !step.isLoop).map((step) =>
      byText(`Step ${step.statement}: ${step.words.slice(0, 70)}`, step)),
  ];
}

/** @param {Session} session @param {string} id @returns {Promise<Proposal>} */
export async function amendment(session, id) {
  const ways = waysOf((await call("amendable", { decision: session.index, rule: id })).parts);
  if (ways.length === 0) throw new Error(`${id} only repeats other rules. Amend one of those.`);
  const choice = element("select", { name: "way" }, ways.map((way) => new Option(way.title)));
  const chosen = () => ways[Math.max(choice.selectedIndex, 0)];
  // Each way keeps its own fields, so choosing another loses nothing.
  const showChosen = () => ways.forEach((way) => (way.pane.hidden = way !== chosen()));
  choice.onchange = showChosen;
  showChosen();
  return {
    title: `Amend ${id}`,
    explanation: "The new system will be held to the amended rule. The legacy program stays as " +
      "it is. The preview shows what would change, before anything is recorded.",
    request: { kind: "amend", rules: [id] },
    fields: [labelled("What changes", choice), ...ways.map((way) => way.pane)],
    read: () => chosen().read(),
    suspects: () => chosen().suspects(),
  };
}
