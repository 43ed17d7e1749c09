// Triages the one group of a replay in headless Chromium, and signs it off.
// Arguments: the page's address, and Chromium's path. test_triage.py checks what it recorded.
const { chromium } = require("playwright-core");

const [address, executablePath] = process.argv.slice(2);
const args = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
  "--disable-background-networking", "--disable-component-update"];

/** @param {import("playwright-core").Page} page @param {string} name */
function press(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}

/** @param {import("playwright-core").Page} page */
async function record(page) {
  await page.getByLabel("Reviewer").fill("Head of Deposits");
  await page.getByLabel("Reason").fill("The extra cent is a levy");
  await press(page, "Record");
}

async function main() {
  const browser = await chromium.launch({ executablePath, args });
  try {
    const page = await browser.newPage();
    await page.goto(address);
    await page.getByRole("link", { name: "Parallel run" }).click();
    await press(page, "Triage");
    await page.getByLabel("Category").selectOption({ label: "The legacy is odd on purpose" });
    await press(page, "Preview");
    await record(page);
    await page.getByText("1 group is triaged but not signed off").waitFor();
    await press(page, "Sign off");
    await record(page);
    await page.getByText("The gate is met.").waitFor();
  } finally {
    await browser.close();
  }
}

main();
