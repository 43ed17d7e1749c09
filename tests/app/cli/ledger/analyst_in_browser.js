// Uses the sign-off view as a reader who knows no COBOL does. test_review_forms.py starts it.
// Arguments: Chromium's path, cobeq's, the fee example's folder, and the page's address. That has
// three decisions: the fee example after a faulty run, a batch job, and a program with tables.
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { readFileSync } = require("node:fs");
const { inChromium, see } = require("./browser");

const [executablePath, cobeq, cwd, address] = process.argv.slice(2);

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").Locator} Locator */

/** @param {string[]} words */
function inTerminal(...words) {
  execFileSync(cobeq, words, { cwd, stdio: "pipe" });
}

/** @param {Page | Locator} place @param {string} name */
function press(place, name) {
  return place.getByRole("button", { name, exact: true }).first().click();
}

/** @param {Page} page @param {string} label */
function field(page, label) {
  return page.locator("dialog").getByLabel(label).and(page.locator(":visible")).first();
}

/** @param {Page} page @param {string} place */
async function open(page, place) {
  await page.goto(`${address}#${place}`);
  await see(page, "main h2", /\/R\d/.test(place) ? place.split("/")[1] : "");
}

/** @param {Page} page @param {string} reason */
async function record(page, reason) {
  await field(page, "Reviewer").fill("Head of Deposits");
  await field(page, "Reason").fill(reason);
  await press(page, "Record");
  await see(page, "#status", "Recorded as entry");
}

/** Nothing is wider than the screen, or than its own box. @param {Page} page */
async function assertFitsPhone(page) {
  await page.setViewportSize({ width: 390, height: 800 });
  assert.deepEqual(await page.evaluate(() => [
    ...document.querySelectorAll("html, main, dialog, td, dt, dd, fieldset, label, header, h2"),
  ].filter((one) => one.clientWidth > 0 && one.scrollWidth > one.clientWidth + 1)
    .map((one) => `${one.tagName} ${one.textContent?.slice(0, 40)}`)), []);
  await page.setViewportSize({ width: 1280, height: 720 });
}

/** @param {Page} page */
async function findWays(page) {
  for (const wrong of ["#0/R99", "#7/R1", "#0/%", "no/such.html"]) {
    await page.goto(address + wrong);
    await page.getByRole("link", { name: "Go to the overview" }).click();
    await see(page, "main h2", "MonthlyMaintenanceFee");
  }
  await assertFitsPhone(page);
  await page.getByRole("link", { name: /The new system failed \d+ fixture/ }).click();
  await see(page, "main h3", /failures? in fee, by as much as 18\.00/);
  await assertFitsPhone(page);
  await page.getByRole("link", { name: "Go to its rule" }).first().click();
  await see(page, ".bar", /R\d when .*Fixtures \(\d+ failed\)/);
  for (const part of [".bar", "main .fixtures th"]) {
    const box = await page.locator(part).first().boundingBox();
    assert.ok(box && box.y > 0 && box.y < 720, `${part} is out of view`);
  }
  assert.match(await page.locator(".source .own i").first()
    .evaluate((one) => getComputedStyle(one, "::before").content), /▸/);
  await assertFitsPhone(page);
  await page.getByRole("link", { name: "Go to its cause" }).first().click();
  await see(page, "main h2", "Failures");

  await open(page, "0/overview");
  await press(page, "Sign off");
  await see(page, "dialog strong", /signed off, although the new system failed \d+ of \d+/);
  await record(page, "Seen");
  await see(page, ".ledger", "although the new system failed");
  inTerminal("run", ".", "--command", "python3 fee_service.py");
  await see(page, "#status", "The evidence has changed. Now 6 rules: 6 equal");
}

/** @param {Page} page */
async function keepWhatIsTyped(page) {
  const threshold = field(page, "avgBalance is less than …");
  await open(page, "0/R4");
  await see(page, ".bar", "R4 when avgBalance is less than 5000.00 and directDeposits is zero");
  await press(page, "Amend");
  await threshold.fill("5000.000");
  await field(page, "Reason").fill("A lower limit");
  await press(page, "Preview");
  await see(page, "dialog .warning", "5000.000 is ambiguous");
  await threshold.fill("$4,000.00");
  await field(page, "What changes").selectOption("When the rule applies");
  assert.match(await field(page, "New text").inputValue(), /^avgBalance < 5000\.00 AND direct/);
  await field(page, "New text").fill("avgBalance < '4000.00'");
  await press(page, "Preview");
  await see(page, "dialog .warning", "avgBalance is an amount, and cannot be compared with");
  await field(page, "What changes").selectOption("What the rule does");
  await field(page, "New text").fill("");
  await press(page, "Preview");
  await see(page, "dialog .warning", "“New text” is empty");
  await field(page, "What changes").selectOption("When the rule applies");
  await page.keyboard.press("Escape");
  await press(page, "Amend");
  await field(page, "New text").waitFor();
  await page.goBack();
  await see(page, "#status", "What you typed is kept");
  await page.goForward();
  await page.reload();
  await press(page, "Amend");
  assert.equal(await field(page, "New text").inputValue(), "avgBalance < '4000.00'");
  await field(page, "What changes").selectOption({ index: 0 });
  await press(page, "Preview");
  await page.locator("dialog .primary:enabled").waitFor();
  inTerminal("approve", ".", "R1", "--reviewer", "Auditor", "--reason", "Read");
  await see(page, "dialog .warning", "Auditor has recorded entry 2: R1 is approved");
  assert.ok(await page.locator("dialog .primary").isDisabled());
  assert.equal(await threshold.inputValue(), "$4,000.00");
  assert.equal(await field(page, "Reason").inputValue(), "A lower limit");
  await see(page, "#rules [data-rule=R1]", "approved");
}

/** Goes on in the dialog that `keepWhatIsTyped` leaves open. @param {Page} page */
async function amendByFields(page) {
  const fee = field(page, "Set fee to …");
  await fee.fill("20");
  await press(page, "Preview");
  await see(page, "dialog .warning", "the fields of one box");
  await fee.fill("18.00");
  await press(page, "Preview");
  await see(page, "dialog .changes", /less than 5000\.00.*less than 4000\.00/);
  await see(page, "dialog .fixtures tr", /4999\.99.*fee18\.00.*fee0\.00/);
  await see(page, "dialog .verdicts tr", /R5, when .*equal.*untested/);
  await assertFitsPhone(page);
  await record(page, "A lower limit");
  await see(page, ".retired", /Superseded by .*Reason: A lower limit/);

  await press(page, "Amend");
  assert.equal(await field(page, "avgBalance is less than …").inputValue(), "4000.00");
  for (const [typed, refusal] of [["'15.00'", "is not an amount"], ["15,00", "is not an amount"],
    ["$100,000", "100000 does not fit fee; that holds -99999.99 to 99999.99"]]) {
    await fee.fill(typed);
    await fee.press("Enter");
    await see(page, "dialog .warning", refusal);
    assert.equal(await fee.getAttribute("aria-invalid"), "true");
  }
  await press(page, "Close");
  await press(page, "Withdraw");
  await record(page, "Too soon");
  await see(page, "#headline", "6 rules: 6 equal");

  await open(page, "0/R2");
  await press(page, "Amend");
  await see(page, "dialog fieldset", "Now 1500.00, from the constant WS-BASIC-MINIMUM");
  await press(page, "Close");
  await press(page, "Exclude");
  await record(page, "Another product");
  await see(page, ".retired", /Excluded.*Reason: Another product/);
  await open(page, "0/overview");
  await see(page, "main", "1 of 6 rules approved, by Auditor");
}

/** @param {Page} page */
async function tryRecords(page) {
  const second = page.getByRole("group", { name: "ITEMS, record 2" });
  const records = page.locator("[data-list='$files.ITEMS'] > fieldset");
  // Only a failure fires R1, and what-if still starts from an ordinary fixture.
  await open(page, "1/R1");
  await see(page, ".fixtures", /abnormal end.*stops abnormally, with code U0077/);
  await see(page, ".fixtures dd", /^3\d, (a read or write error in|file not found:) ITEMS$/);
  assert.equal(await page.locator("[data-list^='$replies']").count(), 0);
  while (await records.count() > 0) await press(records.first(), "Remove");
  for (const amount of ["$1,000.25", "ten"]) {
    await press(page, "Add a record");
    await records.last().getByLabel("AMOUNT").fill(amount);
  }
  await press(page, "Run");
  await see(page, "form .warning", 'ITEMS, record 2, AMOUNT: "ten" is not a number');
  assert.equal(await page.locator("[aria-invalid]").count(), 1);
  assert.equal(await second.getByLabel("AMOUNT").getAttribute("aria-invalid"), "true");
  await assertFitsPhone(page);
  await second.getByLabel("AMOUNT").fill("2.50");
  await page.reload();
  await press(page, "Run");
  await see(page, "form .values", "TOTAL 1002.75");
  await press(records.first(), "Remove");
  await press(page, "Run");
  await see(page, "form .values", /TOTAL +2\.50/);
  await records.first().getByLabel("AMOUNT").fill("-1");
  await press(page, "Run");
  await see(page, "form .warning", "The program stops abnormally, with code U0077, because it");

  // New text for the head of a loop would drop the steps that it repeats.
  await page.locator("#rules a", { hasText: "Repeat" }).click();
  await see(page, ".words", "Repeat");
  await press(page, "Amend");
  await see(page, "dialog select", "Add AMOUNT to TOTAL");
  assert.doesNotMatch(await page.locator("dialog select").innerText(), /Repeat|What the rule does/);
  await press(page, "Close");

  await page.locator("#verdict").selectOption("unreachable");
  await page.locator("#rules a").click();
  await see(page, "main", "No input can fire the rule, so it needs no fixture");
  assert.doesNotMatch(await page.locator("main").innerText(), /not tested|untested|nowhere/);
}

/** @param {Page} page */
async function tryRows(page) {
  const rows = page.locator("[data-list='$tables.PLANS'] > fieldset");
  await open(page, "2/R1");
  await page.locator("[data-list='$tables.PLANS']").waitFor();
  while (await rows.count() > 0) await press(rows.first(), "Remove");
  await page.getByLabel("WANTED").fill("A");
  await press(page, "Run");
  await see(page, "form .values", "PRICE0.00");
  await press(page, "Add a row");
  await rows.getByLabel("PLAN_ID").fill("A");
  await rows.getByLabel("RATE").fill("1.255");
  await press(page, "Run");
  await see(page, ".mistake", "1.255");
  await see(page, "form .warning", "PLANS, row 1, RATE");
  await rows.getByLabel("RATE").fill("1.25");
  await press(page, "Run");
  await see(page, "form .values", "PRICE2.50");
}

/** The fees are those of the example's source. @param {Page} page */
async function readByOutcome(page) {
  await open(page, "0/outcomes");
  await see(page, "main", "Set fee to a");
  const row = page.locator(".cases tr", { hasText: "less than 1500.00" });
  assert.match(await row.innerText(),
    /at least 18 and at most 64\s+'B'\s+less than 1500.00[^]*12.00/);
  const saving = page.waitForEvent("download");
  await press(page, "Save the tables as CSV");
  assert.match(readFileSync(await (await saving).path(), "utf8"), /"less than 1500.00",.*"12.00"/);
  await page.getByLabel("Find in the steps").fill("no such words");
  await press(page, "Find");
  await see(page, "main", "No outcome has those words");
  await page.reload();
  await row.getByRole("link").click();
  await see(page, "main", "Set fee to 12.00");
  await open(page, "1/overview");
  await see(page, "#headline", "rules");
  await page.locator("#search").fill("quarterly tally");
  await see(page, "#rules a", "R");
  await page.locator("#search").fill("");
}

inChromium(executablePath, [address], async (page) => {
  for (const step of [readByOutcome, findWays, keepWhatIsTyped, amendByFields, tryRecords, tryRows])
    await step(page);
});
