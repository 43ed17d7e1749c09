// A test for each fixture of the suite beside this file.
// Written by `cobeq export`, which replaces this file. Your code goes in template.adapter.js.
"use strict";

const { Suite } = require("./cobeqSuite");

const suite = new Suite(
  __dirname,
  "Template",
  "SUITE_HASH",
);

// `jest -t "class ordinary"` runs one class. The fixtures of an earlier cobeq have none.
describe(suite.decision, () => {
  for (const name of ["ordinary", "extreme", "invalid", "failure", undefined]) {
    describe(name ? `class ${name}` : "unclassified", () => {
      for (const fixture of suite.fixtures.filter((one) => one.get("class") === name)) {
        test(fixture.get("id"), () =>
          suite.check(fixture, (given) => require("./template.adapter").decide(given)),
        );
      }
    });
  }
});
