// The list of rules, with its search and filters. Arrow keys move through it.
import { linkTo } from "./api.js";
import { approval, exclusion } from "./decide.js";
import { propose } from "./dialog.js";
import { badge, button, byId, counted, element, faint, fill } from "./dom.js";

/** @type {Record<string, (rule: ListedRule) => boolean>} */
const kinds = {
  "All rules": () => true,
  "Business rules": (rule) => !rule.technical,
  "Technical rules": (rule) => rule.technical,
  "Not shown by an ordinary fixture": (rule) => !["", "ordinary"].includes(rule.fixtureClass),
  "With a finding": (rule) => rule.hasFinding,
  "Approved": (rule) => rule.decided.includes("approve"),
  "Not approved": (rule) => !rule.decided.includes("approve"),
};

const list = byId("rules");
const search = /** @type {HTMLInputElement} */ (byId("search"));
const verdict = /** @type {HTMLSelectElement} */ (byId("verdict"));
const kind = /** @type {HTMLSelectElement} */ (byId("kind"));
let openRule = "";
/** @type {Record<string, string[]>} */
let comments = {};
/** @type {Session | undefined} */
let listed;

/** @param {ListedRule} rule */
function isWanted(rule) {
  if (verdict.value && rule.verdict !== verdict.value) return false;
  const text = [rule.name, rule.paragraph, rule.cobol, ...rule.words.when, ...rule.words.then,
    ...comments[rule.id] ?? []].join(" ").toLowerCase();
  const has = (/** @type {string} */ word) =>
    (/^r\d+$/.test(word) ? word === rule.id.toLowerCase() : text.includes(word));
  return kinds[kind.value](rule) && search.value.toLowerCase().split(/\s+/).every(has);
}

/** @param {Session} session @param {ListedRule} rule */
function entryOf(session, rule) {
  const link = element("a", { href: linkTo(session.index, rule.id), tabIndex: -1 },
    badge(rule.verdict), element("strong", {}, rule.id), " ", rule.name,
    rule.proviso && ` (${rule.proviso})`,
    rule.decided.includes("approve") && element("span", { className: "approved" }, "approved"),
    faint(rule.main || "always"), faint(rule.words.then.join("; ")));
  link.dataset.rule = rule.id;
  return link;
}

/** Only the open rule, or else the first, is a stop of the Tab key. @param {string} id */
export function markRule(id) {
  openRule = id;
  const links = [...list.querySelectorAll("a")];
  const current = links.find((link) => link.dataset.rule === id);
  for (const link of links) {
    link.tabIndex = link === (current ?? links[0]) ? 0 : -1;
    link.ariaCurrent = link === current ? "true" : null;
  }
  current?.scrollIntoView({ block: "nearest" });
}

/** @param {Session} session */
function showWanted(session) {
  const all = session.decision.rules;
  const rules = all.filter(isWanted);
  const ids = rules.map((rule) => rule.id);
  fill(list, rules.map((rule, at) => [
    rule.paragraph !== rules[at - 1]?.paragraph && element("h4", {}, rule.paragraph),
    entryOf(session, rule)]));
  fill(byId("listed"),
    element("span", { role: "status" }, `${ids.length} of ${counted(all.length, "rule")}`),
    ids.length > 0 && [button("Approve all", () => propose(session, approval(ids))),
      button("Exclude all", () => propose(session, exclusion(ids)))]);
  markRule(openRule);
}

/** @param {Session} session */
export function showList(session) {
  const chosen = verdict.value;
  fill(verdict, new Option("All verdicts", ""), session.decision.verdicts.map((one) =>
    new Option(`${one.name} (${one.count})`, one.name, false, one.name === chosen)));
  byId("filters").oninput = () => showWanted(session);
  if (listed !== session) comments = {};
  listed = session;
  session.comments.then((own) => {
    if (listed !== session) return;
    comments = own;
    if (search.value) showWanted(session);
  });
  showWanted(session);
}

/** @param {HTMLAnchorElement | undefined} link */
function goTo(link) {
  link?.focus();
  if (link) location.replace(link.href);
}

fill(kind, Object.keys(kinds).map((name) => new Option(name)));

byId("filters").onsubmit = (event) => {
  event.preventDefault();
  goTo(list.querySelector("a") ?? undefined);
};

list.addEventListener("keydown", (event) => {
  const links = [...list.querySelectorAll("a")];
  const at = links.findIndex((link) => link === document.activeElement);
  const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: links.length - 1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  goTo(links[to]);
});

// A click that no pointer made is the Enter key.
list.addEventListener("click", (event) => {
  if (event.detail === 0) byId("main").focus();
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || document.activeElement?.closest("input, textarea, dialog")) return;
  event.preventDefault();
  search.focus();
  search.select();
});
