// The reviewer of bench/review. Prints each step's name, and the seconds that it took.
// Arguments: Chromium's path, the page's address, and the rule to amend.
const { inChromium, see } = require("../tests/app/cli/ledger/browser");

const [executablePath, address, rule] = process.argv.slice(2);

inChromium(executablePath, [address], async (page) => {
  page.setDefaultTimeout(600_000);
  let began = 0;
  /** @param {string} step @param {string} selector What the page then has. */
  const timeUntil = async (step, selector) => {
    await page.waitForFunction((wanted) => document.querySelector(wanted), selector);
    console.log(step, (performance.now() - began) / 1000);
  };
  /** @param {string} name */
  const press = async (name) => {
    await page.getByRole("button", { name, exact: true }).focus();
    began = performance.now();
    await page.keyboard.press("Enter");
  };
  began = performance.now();
  await page.goto(address);
  await timeUntil("open", "main h2");
  began = performance.now();
  await page.goto(`${address}#0/${rule}`);
  await timeUntil("rule", "main .bar");
  await press("Amend");
  await timeUntil("form", "dialog input.value");
  const amount = page.locator("dialog input.value[inputmode=decimal]").last();
  const was = await amount.inputValue();
  await amount.fill(was.replace(/\d$/, (last) => (last === "1" ? "2" : "1")));
  await press("Preview");
  await timeUntil("preview", "dialog h3, dialog .warning:not(:empty)");
  await page.locator("dialog h3").waitFor({ timeout: 1000 });
  await timeUntil("whole", "dialog .primary:enabled");
  await see(page, "dialog .changes", rule);
});
