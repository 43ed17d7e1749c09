// The page's start: reads the address, and shows the decision and the rule or view that it names.
import { call, linkTo, messageOf } from "./api.js";
import { byId, capitalised, element, fill } from "./dom.js";
import { markRule, showList } from "./list.js";
import { overviewOf } from "./overview.js";
import { ruleOf } from "./rule.js";
import { triageOf } from "./triage.js";

/**
 * What a decision has besides its rules. The first is where the page starts.
 * @type {{ place: string, title: string, show: (session: Session) => Child | Promise<Child> }[]}
 */
const views = [
  { place: "overview", title: "Overview and sign-off", show: overviewOf },
  { place: "triage", title: "Parallel run", show: triageOf },
];

const chooser = /** @type {HTMLSelectElement} */ (byId("decision"));
/** @type {Session | undefined} */
let session;
let signs = false;
let turns = 0;

/** @param {string} message */
function say(message, isProblem = false) {
  fill(byId("status"), capitalised(message));
  byId("status").className = isProblem ? "warning" : "";
}

/** @param {string} message */
async function refresh(message) {
  session = undefined;
  if (await show()) say(message);
  byId("main").focus();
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

/** Gives up, with false, once the address has changed again. */
async function show() {
  const turn = ++turns;
  try {
    const [number, encoded = ""] = location.hash.slice(1).split("/");
    const [index, place] = [Number(number), decodeURIComponent(encoded)];
    let opened = session;
    if (opened?.index !== index) {
      opened = { index, signs, refresh, decision: await call("decision", { decision: index }) };
      if (turn !== turns) return false;
      showFrame((session = opened));
    }
    markRule(place);
    const rule = opened.decision.rules.find((one) => one.id === place);
    const view = views.find((one) => one.place === place) ?? views[0];
    const content = await (rule ? ruleOf(opened, rule) : view.show(opened));
    if (turn !== turns) return false;
    fill(byId("main"), content);
    byId("content").scrollTo(0, 0);
    say("");
    return true;
  } catch (error) {
    say(messageOf(error), true);
    return false;
  }
}

call("decisions").then((answer) => {
  signs = answer.signs;
  fill(chooser, answer.decisions.map((name) => new Option(name)));
  chooser.onchange = () => (location.hash = linkTo(chooser.selectedIndex, views[0].place));
  window.onhashchange = show;
  return show();
}, (error) => say(messageOf(error), true));
