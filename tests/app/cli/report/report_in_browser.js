// Reads a report in headless Chromium, on a desk and on a phone, and prints it.
// Arguments: the folder that test_report_pages.py has filled, and Chromium's path.
const assert = require("node:assert/strict");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").Locator} Locator */

const [folder, executablePath] = process.argv.slice(2);
const args = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
  "--disable-background-networking", "--disable-component-update"];

/** @param {Page} page @param {string} name */
function visit(page, name) {
  return page.goto(pathToFileURL(`${folder}/${name}`).href);
}

/** @param {Page | Locator} within @param {string | RegExp} name */
function follow(within, name) {
  return within.getByRole("link", { name, exact: true }).first().click();
}

/** Whether it is on the screen, with nothing over it. @param {Locator} locator */
function isInView(locator) {
  return locator.first().evaluate((element) => {
    const { left, top } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + 4, top + 4));
  });
}

/** @param {Page} page */
async function tilesAgreeWithTheText(page) {
  const headline = await page.getByText(/^\d+ rules: /).first().innerText();
  const tiles = await page.locator(".tiles a:not(.none)").allInnerTexts();
  assert.deepEqual(tiles.map((tile) => tile.split(/\s+/, 2).join(" ")),
    headline.match(/(?<=[:,] )\d+ \w+/g));
}

/** @param {Page} page */
async function linksLeadToAFailureAndBack(page) {
  const target = page.locator(":target");
  await follow(page.locator("header"), "Contents");
  await follow(page.locator(".contents"), "Appendix: P");
  await follow(page.locator(".contents"), "The rules in plain words");
  assert.equal(await target.innerText(), "The rules in plain words");
  const rule = page.locator(".rules tbody tr", { hasText: "Set PAY to 999998.62" });
  const id = await rule.locator("strong").first().innerText();
  await follow(rule, /^R\d+-in/);
  assert.match(await target.innerText(), /KIND = "B"[^]*expected 999,998.62, got 0.00/);
  assert.ok(await isInView(target));
  await follow(target, id);
  assert.equal(await target.getAttribute("id"), await rule.getAttribute("id"));
  await follow(target, /^cause C/);
  await follow(target, "Its failed fixtures");
  assert.match(await target.innerText(), /^Cause C\d: \d+ failed fixture/);
}

/** @param {Page} page */
async function theHeadsStayInView(page) {
  const target = page.locator(":target");
  await follow(page.locator(".rules tbody tr", { hasText: "Set PAY to 125" }), /^R\d+-in/);
  assert.match(await target.innerText(), /The new system passed/);
  assert.ok(await isInView(target), "a folded fixture opens");
  await follow(target, /^R\d+$/);
  const table = page.locator("table:has(:target)");
  assert.ok(await table.evaluate((element) => element.getBoundingClientRect().top < 0));
  assert.ok(await isInView(target));
  assert.ok(await isInView(table.locator("th")));
  assert.ok(await isInView(table.locator(".group", { hasText: "only when KIND is 'Z'" })));
}

/** @param {Page} page */
async function failuresSayWhatMatters(page) {
  const failures = page.locator(".failures tbody tr");
  const spaced = await failures.filter({ hasText: "only the spacing" }).first().innerText();
  assert.match(spaced, /expected "A··B"\s+got "A·B"/);
  const sorted = failures.filter({ hasText: "Only a mainframe can confirm" }).first();
  assert.match(await sorted.locator("td").nth(1).innerText(), /^(KIND|CODE-1) = /);
  assert.equal(await failures.filter({ hasText: "999,998.62" })
    .filter({ hasText: "Only a mainframe" }).count(), 0);
}

/** @param {Page} page */
async function theMarginHasWords(page) {
  const marks = await page.locator(".listing b a").allTextContents();
  assert.ok(marks.some((mark) => mark.endsWith(": different")));
  for (const mark of marks) assert.match(mark, /^R\d+: [a-z]+$/);
}

/** @param {Page} page */
async function nothingOverprintsOnAPhone(page) {
  await page.setViewportSize({ width: 390, height: 800 });
  const spilling = await page.evaluate(() => {
    for (const folded of document.querySelectorAll("details")) folded.open = true;
    const boxes = "html, td, th, dt, dd, h1, .body p, nav, .tiles a, .listing div, .listing b";
    return [...document.querySelectorAll(boxes)]
      .filter((box) => box.scrollWidth > box.clientWidth + 1)
      .map((box) => box.outerHTML.slice(0, 200));
  });
  assert.deepEqual(spilling, []);
  await page.setViewportSize({ width: 1200, height: 700 });
}

/** @param {Page} page */
async function anEstatesPagesLinkBack(page) {
  await visit(page, "all.html");
  assert.deepEqual(await page.locator(".programs td:first-child").allInnerTexts(),
    ["P.html", "A.html"]);
  assert.match(await page.locator("dl").first().innerText(), /^Worst programs\s+P \(differs by/);
  await nothingOverprintsOnAPhone(page);
  await follow(page, "P.html");
  await follow(page.locator("header"), "All programs");
  await page.waitForURL(/all\.html#programs$/);
}

async function main() {
  const browser = await chromium.launch({ executablePath, args });
  try {
    const page = await browser.newPage({ viewport: { width: 1200, height: 700 } });
    page.setDefaultTimeout(20000);
    await visit(page, "report.html");
    for (const format of ["A4", "Letter"]) {
      await page.pdf({ path: `${folder}/chromium-${format}.pdf`, format });
    }
    for (const check of [tilesAgreeWithTheText, linksLeadToAFailureAndBack, theHeadsStayInView,
      failuresSayWhatMatters, theMarginHasWords, nothingOverprintsOnAPhone,
      anEstatesPagesLinkBack]) {
      await check(page);
    }
  } finally {
    await browser.close();
  }
}

main();
