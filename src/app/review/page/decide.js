// The decisions that a reviewer can record, and the dialog that previews each before it does.
import { call, messageOf } from "./api.js";
import {
  button, byId, capitalised, counted, element, faint, fill, labelled, lines, table, warning,
} from "./dom.js";
import { ruleInWords, valueList } from "./values.js";

const mostPreviewed = 100;
let lastReviewer = "";

/** @param {string[]} ids */
function subjectOf(ids) {
  return ids.length === 1 ? ids[0] : counted(ids.length, "rule");
}

/**
 * @param {string} id @param {Rule} rule @param {string} condition
 * @returns {Proposal}
 */
export function amendment(id, rule, condition) {
  const parts = [
    { label: "What the rule does", text: rule.then.join("\n"), key: "then", at: "" },
    { label: "When the rule applies", text: condition, key: "when", at: "" },
    ...(rule.statements.length < 2 ? [] : rule.statements).map(({ at, text }) =>
      ({ label: `One statement: ${text.slice(0, 70)}`, text, key: "then", at })),
  ];
  const cobol = element("textarea", {
    className: "cobol", rows: 4, required: true, spellcheck: false, value: parts[0].text,
  });
  const part = element("select", {}, parts.map((one) => new Option(one.label)));
  part.onchange = () => (cobol.value = parts[part.selectedIndex].text);
  return {
    title: `Amend ${id}`,
    explanation: "The new system will be held to the amended rule. The legacy source stays as it " +
      "is. Edit the COBOL below; the preview puts it in plain words.",
    request: { kind: "amend", rules: [id] },
    fields: [labelled("What changes", part), labelled("New COBOL", cobol)],
    read() {
      const { key, at } = parts[part.selectedIndex];
      return { [key]: cobol.value, at };
    },
  };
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
  const name = element("input", { required: true, value: rule.name });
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
    explanation: `You accept the evidence as it stands (${decision.headline}). The sign-off ` +
      "goes stale if a fixture or a result changes.",
    request: { kind: "sign-off" },
  };
}

/** @param {Effect} effect */
function previewOf(effect) {
  const fixtures = effect.fixtures.slice(0, mostPreviewed).map(({ before, after }) => {
    const { id, why, given } = /** @type {Fixture} */ (before ?? after);
    return [lines([id, faint(why)]), valueList(given),
      before ? valueList(before.expect, after ? [after.expect] : []) : faint("new fixture"),
      after ? valueList(after.expect, before ? [before.expect] : []) : faint("no longer binds")];
  });
  const rules = effect.rules.slice(0, mostPreviewed).map(({ id, status, before, after }) => [
    lines([id, status !== "covered" && faint(status)]),
    before ? ruleInWords(before) : faint("new rule"), ruleInWords(after)]);
  const isCut = Math.max(effect.rules.length, effect.fixtures.length) > mostPreviewed;
  return [
    element("h3", {}, "Preview"),
    element("p", {}, element("strong", {}, `${capitalised(effect.summary)}. `),
      `${counted(effect.fixtures.length, "fixture")} would change, and ${effect.unchanged} not.`,
      isCut && ` Only the first ${mostPreviewed} are shown.`),
    effect.warnings.map((one) => warning(capitalised(one))),
    rules.length > 0 && table("changes", ["Rule", "Before", "After"], rules),
    fixtures.length > 0 &&
      table("fixtures", ["Fixture", "Inputs", "Expected before", "Expected after"], fixtures),
  ];
}

/** Nothing can be recorded but what the preview on the screen shows. */
class Dialog {
  /** @param {Session} session @param {Proposal} proposal */
  constructor(session, proposal) {
    this.session = session;
    this.proposal = proposal;
    this.dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));
    this.reviewer = element("input", { required: true, value: lastReviewer });
    this.reason = element("textarea", { required: true, rows: 2 });
    this.problem = warning();
    this.preview = element("div", { ariaLive: "polite" });
    this.recorder = element("button", { className: "primary", disabled: true },
      session.signs ? "Sign and record" : "Record");
  }

  open() {
    const { title, explanation, fields } = this.proposal;
    const own = element("div", { oninput: () => this.forget() }, fields);
    const form = element("form", {},
      element("h2", { id: "dialog-title" }, title), element("p", {}, explanation), own,
      labelled("Reviewer", this.reviewer), labelled("Reason", this.reason), this.preview,
      this.problem, element("div", { className: "buttons" },
        fields && button("Preview", () => this.showPreview()), this.recorder,
        button("Cancel", () => this.dialog.close())));
    form.onsubmit = (event) => {
      event.preventDefault();
      this.record();
    };
    fill(this.dialog, form);
    this.dialog.showModal();
    if (!fields) this.showPreview();
  }

  request() {
    return { decision: this.session.index, ...this.proposal.request, ...this.proposal.read?.() };
  }

  forget() {
    this.recorder.disabled = true;
    fill(this.preview);
    fill(this.problem);
  }

  /** @param {unknown} error */
  complain(error) {
    fill(this.problem, capitalised(messageOf(error)));
    this.problem.scrollIntoView({ block: "center" });
  }

  async showPreview() {
    const request = this.request();
    const isCurrent = () => JSON.stringify(request) === JSON.stringify(this.request());
    this.forget();
    fill(this.preview, element("p", {}, "Working it out. A large program can take minutes…"));
    try {
      const effect = await call("preview", request);
      if (!isCurrent()) return;
      fill(this.preview, previewOf(effect));
      this.recorder.disabled = false;
    } catch (error) {
      if (!isCurrent()) return;
      this.forget();
      this.complain(error);
    }
  }

  async record() {
    const label = this.recorder.textContent;
    Object.assign(this.recorder, { disabled: true, textContent: "Recording…" });
    lastReviewer = this.reviewer.value;
    try {
      const { summary } = await call("record", {
        ...this.request(), reviewer: lastReviewer, reason: this.reason.value,
        stamp: this.session.decision.stamp,
      });
      if (this.recorder.isConnected) this.dialog.close();
      await this.session.refresh(`${summary}.`);
    } catch (error) {
      Object.assign(this.recorder, { disabled: !this.preview.firstChild, textContent: label });
      if (!this.dialog.open && this.recorder.isConnected) this.dialog.showModal();
      this.complain(error);
    }
  }
}

/** @param {Session} session @param {Proposal} proposal */
export function propose(session, proposal) {
  new Dialog(session, proposal).open();
}
