// The page's start: reads the address, and shows the decision and the rule or view that it names.
import { call, linkTo, messageOf } from "./api.js";
import { closeDialog, isRecording, outdateDialog } from "./dialog.js";
import { byId, element, fill, say } from "./dom.js";
import { failuresOf } from "./failures.js";
import { markRule, showList } from "./list.js";
import { outcomesOf } from "./outcomes.js";
import { overviewOf } from "./overview.js";
import { ruleOf } from "./rule.js";
import { triageOf } from "./triage.js";

/**
 * What a decision has besides its rules. The first is where the page starts.
 * @type {{ place: string, title: string, show: (session: Session) => Child | Promise<Child> }[]}
 */
const views = [
  { place: "overview", title: "Overview and sign-off", show: overviewOf },
  { place: "outcomes", title: "Rules by outcome", show: outcomesOf },
  { place: "failures", title: "Failures", show: failuresOf },
  { place: "triage", title: "Parallel run", show: triageOf },
];
const millisecondsBetweenLooks = 2000;

const chooser = /** @type {HTMLSelectElement} */ (byId("decision"));
const main = byId("main");
/** @type {Session | undefined} */
let session;
let signs = false;
let turns = 0;

/** `#DECISION/PLACE/SPOT`, where a spot is a part of the place, such as a fixture. */
function address() {
  const [number, place = "", spot = ""] = location.hash.slice(1).split("/").map((part) => {
    try {
      return decodeURIComponent(part);
    } catch {
      return part;
    }
  });
  return { index: Number(number), place: place || views[0].place, spot };
}

/** @param {number} index */
function nothingThere(index) {
  return [element("h2", {}, "There is no such page"),
    element("p", {}, "The address may be mistyped, or name a rule that is gone. ",
      element("a", { href: linkTo(index, views[0].place) }, "Go to the overview"), ".")];
}

/** @param {Session} opened */
function showFrame(opened) {
  const { index, decision } = opened;
  document.title = `Review: ${decision.name}`;
  chooser.selectedIndex = index;
  fill(byId("headline"), decision.headline);
  fill(byId("views"), views.map((view) =>
    element("a", { href: linkTo(index, view.place) }, view.title)));
  showList(opened);
}

/** @param {Session} opened @param {string} place */
function contentOf(opened, place) {
  const rule = opened.decision.rules.find((one) => one.id === place);
  const view = views.find((one) => one.place === place);
  return rule ? ruleOf(opened, rule) : view ? view.show(opened) : nothingThere(opened.index);
}

/** @param {string} spot */
function scrollTo(spot) {
  const target = main.querySelector(`[data-spot="${CSS.escape(spot)}"]`);
  target?.closest("details")?.setAttribute("open", "");
  main.scrollTo(0, 0);
  // On a narrow screen, the list stands above the rule.
  (target ?? (location.hash ? main : document.body)).scrollIntoView();
}

/** Gives up, with false, once the address has changed again. */
async function show(staysInPlace = false) {
  const turn = ++turns;
  try {
    const { index: wanted, place, spot } = address();
    const index = chooser.options[wanted] ? wanted : 0;
    let opened = session;
    if (opened?.index !== index) {
      // Without its source a decision has no comments, and its rules can still be read.
      const comments = call("comments", { decision: index }).catch(() => ({}));
      const decision = await call("decision", { decision: index });
      opened = { index, signs, refresh, decision, comments };
      if (turn !== turns) return false;
      showFrame((session = opened));
    }
    markRule(place);
    const content = index === wanted ? await contentOf(opened, place) : nothingThere(index);
    if (turn !== turns) return false;
    const [focused, top] = [main.querySelector(":focus")?.getAttribute("name"), main.scrollTop];
    fill(main, content);
    if (staysInPlace) {
      main.querySelector(`[name="${CSS.escape(focused ?? "")}"]`)?.closest("input")?.focus();
      main.scrollTo(0, top);
    } else {
      scrollTo(spot);
    }
    say("");
    return true;
  } catch (error) {
    say(messageOf(error), true);
    return false;
  }
}

/** An open dialog holds the session, so that stays the same object. @param {Session} opened */
async function readAgain(opened) {
  opened.decision = await call("decision", { decision: opened.index });
  if (opened === session) showFrame(opened);
}

/** @param {string} message */
async function refresh(message) {
  if (session) await readAgain(session).catch(() => (session = undefined));
  if (await show()) say(message);
  main.focus();
}

/** @param {Decision} was @param {Decision} now */
function newsOf(was, now) {
  const entries = now.ledger.slice(was.ledger.length).map(({ entry, reviewer, summary }) =>
    `${reviewer} has recorded entry ${entry}: ${summary}.`);
  return entries.join(" ") || `The evidence has changed. Now ${now.headline}.`;
}

/** Shows what colleagues have recorded, and what new tests have found. */
async function lookForNews() {
  const opened = session;
  if (!opened || document.hidden || isRecording()) return;
  const was = opened.decision;
  const { stamp } = await call("stamp", { decision: opened.index });
  if (stamp === was.stamp || opened !== session || opened.decision !== was || isRecording()) return;
  await readAgain(opened);
  const news = newsOf(was, opened.decision);
  outdateDialog(news);
  if (await show(true)) say(news);
}

async function keepLooking() {
  let trouble = "";
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, millisecondsBetweenLooks));
    const now = await lookForNews().then(() => "", messageOf);
    if (now || byId("status").className === "warning" && trouble) say(now, Boolean(now));
    trouble = now;
  }
}

call("decisions").then(async (answer) => {
  signs = answer.signs;
  fill(chooser, answer.decisions.map((name) => new Option(name)));
  chooser.onchange = () => (location.hash = linkTo(chooser.selectedIndex, views[0].place));
  window.onhashchange = async () => {
    const wasOpen = closeDialog();
    if (await show() && wasOpen) say("What you typed is kept, for when you open that form again.");
  };
  await show();
  keepLooking();
}, (error) => say(messageOf(error), true));
