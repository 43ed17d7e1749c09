// The dialog that previews a decision, and records it.
import { call, messageOf } from "./api.js";
import { button, byId, capitalised, element, faint, fill, labelled, warning } from "./dom.js";
import { draftOf } from "./drafts.js";
import { previewOf } from "./preview.js";

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */

const frame = /** @type {HTMLDialogElement} */ (byId("dialog"));
/** @type {Dialog | undefined} */
let latest;
let lastReviewer = "";

/** Nothing can be recorded but what the preview on the screen shows. */
class Dialog {
  /** @param {Session} session @param {Proposal} proposal */
  constructor(session, proposal) {
    this.session = session;
    this.proposal = proposal;
    this.draft = draftOf(session, proposal.title);
    this.reviewer = element("input", { name: "reviewer", required: true, value: lastReviewer });
    this.reason = element("textarea", { name: "reason", required: true, rows: 2 });
    this.problem = warning();
    this.preview = element("div", { ariaLive: "polite" });
    this.recorder = element("button", { className: "primary", disabled: true },
      session.signs ? "Sign and record" : "Record");
    this.form = element("form");
    /** Counts the previews, so that an answer to an earlier one is not shown. */
    this.turn = 0;
    /** That of the evidence that the preview rests on. */
    this.stamp = "";
    this.isRecording = false;
    this.startAfresh = () => {};
  }

  open() {
    const { title, explanation, fields } = this.proposal;
    const own = element("div", { oninput: () => this.forget() }, fields);
    own.onkeydown = (event) => {
      if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
      event.preventDefault();
      this.showPreview();
    };
    const kept = element("p");
    fill(this.form,
      element("h2", { id: "dialog-title" }, title), element("p", {}, explanation), kept, own,
      labelled("Reviewer", this.reviewer), labelled("Reason", this.reason), this.problem,
      this.preview, element("div", { className: "buttons" },
        button("Preview", () => this.showPreview()), this.recorder,
        button("Close", () => frame.close())));
    this.form.onsubmit = (event) => {
      event.preventDefault();
      this.record();
    };
    if (this.keepDraft()) {
      fill(kept, faint("This is what you typed before. "), button("Start afresh", () => {
        this.draft.write(null);
        this.startAfresh();
        fill(kept);
      }));
    }
    fill(frame, this.form);
    frame.showModal();
    if (!fields) this.showPreview();
  }

  /** Puts back what was typed before, and says whether there was any. Saves all that is typed. */
  keepDraft() {
    const controls = /** @type {Control[]} */ ([...this.form.querySelectorAll("[name]")]);
    const first = new Map(controls.map((one) => [one, one.value]));
    const put = (/** @type {Values} */ draft) => controls.forEach((one) => {
      one.value = String(draft[one.name] ?? first.get(one));
      if (one instanceof HTMLSelectElement && one.selectedIndex < 0) one.selectedIndex = 0;
      one.dispatchEvent(new Event("change"));
    });
    this.startAfresh = () => {
      put({});
      this.forget();
    };
    this.form.oninput = () => this.draft.write(Object.fromEntries(
      controls.filter((one) => one.value !== first.get(one)).map((one) => [one.name, one.value])));
    const draft = this.draft.read() ?? {};
    put(draft);
    return Object.keys(draft).length > 0;
  }

  request() {
    return { decision: this.session.index, ...this.proposal.request, ...this.proposal.read?.() };
  }

  forget() {
    this.turn += 1;
    this.recorder.disabled = true;
    fill(this.preview);
    fill(this.problem);
    this.form.querySelectorAll("[aria-invalid]").forEach((one) => (one.ariaInvalid = null));
  }

  /** @param {unknown} error */
  complain(error) {
    fill(this.problem, capitalised(messageOf(error)));
    this.problem.scrollIntoView({ block: "center" });
  }

  /** An amendment is first shown on the fixtures that there are, which needs no search. */
  async showPreview() {
    this.forget();
    const turn = this.turn;
    this.stamp = this.session.decision.stamp;
    fill(this.preview, element("p", { className: "working" }, "Working it out…"));
    try {
      const request = this.request();
      for (const skipsSearch of this.proposal.request.kind === "amend" ? [true, false] : [false]) {
        const effect = await call("preview", { ...request, skipsSearch });
        if (turn !== this.turn) return;
        fill(this.preview, previewOf(this.session, effect, !skipsSearch));
        if (skipsSearch) this.preview.querySelector("p")?.scrollIntoView({ block: "center" });
      }
      this.recorder.disabled = false;
    } catch (error) {
      if (turn !== this.turn) return;
      this.forget();
      this.proposal.suspects?.().forEach((one) => (one.ariaInvalid = "true"));
      this.complain(error);
    }
  }

  async record() {
    const label = this.recorder.textContent;
    Object.assign(this.recorder, { disabled: true, textContent: "Recording…" });
    lastReviewer = this.reviewer.value;
    this.isRecording = true;
    try {
      const { summary } = await call("record", {
        ...this.request(), reviewer: lastReviewer, reason: this.reason.value, stamp: this.stamp,
      });
      this.draft.write(null);
      if (this.form.isConnected) frame.close();
      await this.session.refresh(`${summary}.`);
    } catch (error) {
      Object.assign(this.recorder, { disabled: !this.preview.firstChild, textContent: label });
      if (!frame.open && this.form.isConnected) frame.showModal();
      this.complain(error);
    } finally {
      this.isRecording = false;
    }
  }
}

/** @param {Session} session @param {Proposal} proposal */
export function propose(session, proposal) {
  latest = new Dialog(session, proposal);
  latest.open();
}

export function isRecording() {
  return latest?.isRecording ?? false;
}

/** What was typed stays, but a preview no longer holds. @param {string} news */
export function outdateDialog(news) {
  if (!frame.open) return;
  latest?.forget();
  latest?.complain(`${news} What you typed is kept. Preview it again before you record it.`);
}

/** Says whether one was open. */
export function closeDialog() {
  const wasOpen = frame.open;
  frame.close();
  return wasOpen;
}
