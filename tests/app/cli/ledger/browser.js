// Headless Chromium for the tests of the sign-off view.
const assert = require("node:assert/strict");
const { chromium } = require("playwright-core");

const args = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
  "--disable-background-networking", "--disable-component-update"];

/** @typedef {import("playwright-core").Page} Page */

/** @param {Page} page @param {string} selector @param {string | RegExp} hasText */
function see(page, selector, hasText) {
  return page.locator(selector, { hasText }).first().waitFor();
}

/**
 * Fails if a script of the page throws, or if the page asks for anything but its own `addresses`.
 * @param {string} executablePath @param {string[]} addresses
 * @param {(page: Page) => Promise<void>} drive
 */
async function inChromium(executablePath, addresses, drive) {
  const browser = await chromium.launch({ executablePath, args });
  const page = await browser.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (one) =>
    addresses.some((own) => one.url().startsWith(own)) || faults.push(one.url()));
  try {
    await drive(page);
    assert.deepEqual(faults, []);
  } catch (error) {
    console.error(faults, await page.locator("body").innerText());
    throw error;
  } finally {
    await browser.close();
  }
}

module.exports = { inChromium, see };
