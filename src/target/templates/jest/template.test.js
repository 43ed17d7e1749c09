// A test for each fixture of the suite beside this file.
// Written by `cobeq export`, which replaces this file. Your code goes in template.adapter.js.
"use strict";

const { Suite } = require("./cobeqSuite");

const suite = new Suite(
  __dirname,
  "Template",
  "SUITE_HASH",
);

describe(suite.decision, () => {
  for (const fixture of suite.fixtures) {
    test(fixture.get("id"), () =>
      suite.check(fixture, (given) => require("./template.adapter").decide(given)),
    );
  }
});
