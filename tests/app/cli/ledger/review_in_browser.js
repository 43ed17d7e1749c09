// Drives the sign-off view of the fee example in headless Chromium, by keyboard alone.
// Arguments: the page's address, and Chromium's path. test_review.py checks what it recorded.
const assert = require("node:assert/strict");
const { inChromium, see } = require("./browser");

const [address, executablePath] = process.argv.slice(2);
const bait = "<script>document.title = 'taken'</script><img src=x>";

/** @typedef {import("playwright-core").Page} Page */

/** Presses Tab until the control has the focus. @param {Page} page @param {string} name */
async function tabTo(page, name) {
  const control = page.getByRole("button", { name, exact: true }).or(page.getByLabel(name))
    .and(page.locator(":enabled:visible"));
  await control.first().waitFor();
  for (let presses = 0; presses < 40; presses++) {
    if (await control.and(page.locator(":focus")).count()) return;
    await page.keyboard.press("Tab");
  }
  assert.fail(`the Tab key does not reach ${name}`);
}

/** @param {Page} page @param {string} name */
async function press(page, name) {
  await tabTo(page, name);
  await page.keyboard.press("Enter");
}

/** @param {Page} page @param {string} name @param {string} text */
async function enter(page, name, text) {
  await tabTo(page, name);
  await page.keyboard.press("Control+A");
  await page.keyboard.insertText(text);
}

/** @param {Page} page @param {string} search @param {string} id */
async function openFirstFound(page, search, id) {
  await page.keyboard.press("/");
  await page.keyboard.type(search);
  await page.keyboard.press("Enter");
  await see(page, "main h2", id);
}

/** @param {Page} page */
async function amend(page) {
  await openFirstFound(page, "30.00", "R6");
  assert.equal(await page.locator("#rules a").count(), 1);
  await see(page, ".words", "Set fee to 30.00");
  await see(page, ".source .own", "MOVE 30.00 TO WS-FEE");
  await page.keyboard.press("Enter");
  await press(page, "Amend");
  await tabTo(page, "What changes");
  await page.keyboard.press("ArrowDown");
  await enter(page, "New text", "MOVE ZERO TO WS-FE");
  await press(page, "Preview");
  await see(page, "dialog .warning", "WS-FE");
  assert.ok(await page.getByRole("button", { name: "Record" }).isDisabled());
  await enter(page, "New text", "MOVE ZERO TO WS-FEE");
  await enter(page, "Reviewer", "Head of Deposits");
  await enter(page, "Reason", bait);
  await press(page, "Preview");
  await see(page, "dialog .fixtures tr", /R6-values.*fee30\.00.*fee0\.00/);
  await see(page, "dialog .reach li", "Proved for valid data: an input that does not fire R6");
  await press(page, "Record");
  await see(page, "#status", "entry 1");
  await see(page, ".ledger", bait);
}

/** @param {Page} page */
async function askWhatIf(page) {
  await enter(page, "tier", "R");
  await page.keyboard.press("Enter");
  await see(page, "form .beside", /as decided.*fee0\.00.*Legacy answerfee30\.00/);
}

/** @param {Page} page */
async function exclude(page) {
  await press(page, "Run");
  await openFirstFound(page, "tier-basic", "R2");
  await page.keyboard.press("ArrowDown");
  await see(page, "main h2", "R3");
  await page.keyboard.press("Enter");
  await press(page, "Exclude");
  await see(page, "dialog .fixtures", "no longer binds");
  await enter(page, "Reason", "=1+1");
  await press(page, "Record");
  await see(page, "main h2", "R3 excluded");
}

/** @param {Page} page */
async function assertBaitIsText(page) {
  await see(page, "main", "'<script>'");
  assert.equal(await page.locator("body script, body img").count(), 0);
  assert.notEqual(await page.title(), "taken");
}

inChromium(executablePath, [address], async (page) => {
  await page.goto(address);
  await see(page, "#headline", "6 rules");
  await amend(page);
  await askWhatIf(page);
  await exclude(page);
  await openFirstFound(page, "<script>", "R1");
  await assertBaitIsText(page);
  await page.goto(`${address}report.html`);
  await see(page, ".changes", bait);
  await assertBaitIsText(page);
});
