// Holds an adapter to a suite, and keeps its answers for `cobeq run --results`.
// Written by `cobeq export`, which replaces this file.
"use strict";

const crypto = require("crypto");
const fs = require("fs");
const path = require("path");
const { Comparison, excerpt } = require("./cobeqCompare");
const { parse, plain, write } = require("./cobeqJson");
const { Mappings } = require("./cobeqMappings");

const MOST_DIFFERENCES = 20;

/** @typedef {Map<string, any>} Members */
/** @typedef {(given: any) => unknown} Adapter */

/**
 * As cobeq will read it from the results.
 * @param {Adapter} decide
 * @param {Members} given
 * @returns {Promise<Members>}
 */
async function answerOf(decide, given) {
  const returned = (await decide(plain(given))) ?? null;
  const answer = parse(write(typeof returned === "string" ? parse(returned) : returned));
  if (answer instanceof Map) return answer;
  throw new Error(`the adapter returned ${write(answer).slice(0, 200)}, not an object of outputs`);
}

class Suite {
  /**
   * @param {string} folder
   * @param {string} name
   * @param {string} suiteHash
   */
  constructor(folder, name, suiteHash) {
    // Emptied first, so that no failure leaves the answers of an earlier build.
    const results = path.resolve(process.env.COBEQ_RESULTS || "cobeq-results");
    fs.mkdirSync(results, { recursive: true });
    this.results = path.join(results, `${name}.results.jsonl`);
    fs.writeFileSync(this.results, "");

    const file = `${name}.fixtures.json`;
    const text = fs.readFileSync(path.join(folder, file), "utf8").replace(/\r/g, "");
    if (crypto.createHash("sha256").update(text).digest("hex") !== suiteHash) {
      throw new Error(`${file} has been edited; run \`cobeq export\` again`);
    }
    const suite = parse(text);
    /** @type {Members[]} */
    this.fixtures = suite.get("fixtures");
    /** @type {string} */
    this.decision = suite.get("decision");
    this.normalisations = plain(suite.get("normalisations"));
    this.mappings = new Mappings(suite);
    const fields = [...(suite.get("recordFields") ?? []), ...suite.get("fields")];
    this.fields = new Map(fields.map((field) => [field.get("key"), field]));
    const inventory = path.join(folder, `${name}.rules.json`);
    /** @type {{id: string, when?: string[], then?: string[]}[]} */
    this.rules = fs.existsSync(inventory)
      ? JSON.parse(fs.readFileSync(inventory, "utf8")).rules
      : [];
  }

  /**
   * Throws if the fixture fails.
   * @param {Members} fixture
   * @param {Adapter} decide
   */
  async check(fixture, decide) {
    let trace = "";
    const request = this.mappings.toService(fixture.get("given"));
    const answer = await answerOf(decide, request).catch((error) => {
      trace = `\n${error?.stack ?? ""}`;
      return new Map([["$error", Buffer.from(String(error)).toString()]]);
    });
    const givenHash = fixture.get("givenHash");
    const line = { decision: this.decision, id: fixture.get("id"), givenHash };
    fs.appendFileSync(this.results, `${write(line).slice(0, -1)}, "answer": ${write(answer)}}\n`);
    const [given, expect] = [fixture.get("given"), fixture.get("expect")];
    const comparison = new Comparison(this.fields, this.normalisations, given, expect);
    const differences = comparison.differences(this.mappings.fromService(answer));
    if (differences.length === 0) return;
    const failure = new Error(this.explain(fixture, answer, differences));
    // Where this file threw tells the reader nothing.
    failure.stack = failure.message + trace;
    throw failure;
  }

  /**
   * @param {Members} fixture
   * @param {Members} answer
   * @param {string[]} differences
   */
  explain(fixture, answer, differences) {
    const lines = [`fixture ${fixture.get("id")} of rule ${fixture.get("rule") || "?"} fails`];
    if ((fixture.get("class") ?? "ordinary") !== "ordinary") {
      const reason = fixture.get("classReason");
      lines.push(`class ${fixture.get("class")}${reason ? `: ${reason}` : ""}`);
    }
    lines.push(...differences.slice(0, MOST_DIFFERENCES));
    if (differences.length > MOST_DIFFERENCES) {
      lines.push(`and ${differences.length - MOST_DIFFERENCES} more differences`);
    }
    const rule = this.rules.find(({ id }) => id === fixture.get("rule"));
    if (rule?.when?.length) lines.push(`when: ${rule.when.join(", and ")}`);
    if (rule?.then?.length) lines.push(`then: ${rule.then.join("; ")}`);
    if (fixture.has("why")) lines.push(`purpose: ${fixture.get("why")}`);
    lines.push(`given: ${write(fixture.get("given"))}`, `answer: ${excerpt(answer)}`);
    for (const origin of plain(fixture.get("provenance") ?? [])) {
      if (!differences.some((one) => one.startsWith(`${origin.key}:`))) continue;
      const { key, file = "", lines: numbers = [], steps = [] } = origin;
      lines.push(`${key} comes from ${file}, lines ${write(numbers)}`);
      for (const step of steps) lines.push(`  ${step}`);
    }
    return lines.join("\n  ");
  }
}

module.exports = { Suite };
