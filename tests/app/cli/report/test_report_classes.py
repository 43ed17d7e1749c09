"""The report's account of classes of fixture, rows of tables and pairs of rules."""
import csv
import io

from classed_suite import ROWS, ClassedSuiteTest
from fee_suite import RIGHT


class ReportClassesTest(ClassedSuiteTest):
    def report(self, *options):
        return self.cobeq("report", "out", *options, status=1).stdout

    def run_right(self):
        self.cobeq("run", "out", "--command", RIGHT, status=1)

    def test_each_format_counts_by_class_and_has_the_mildest_class_of_each_rule(self):
        self.run_right()
        report = self.summary("report", "out", status=1)
        self.assertEqual(
            {name: list(map(one.get, ("rules", "fixtures", "passed", "failed")))
             for name, one in report["totals"]["classes"].items()},
            {"ordinary": [3, 3, 3, 0], "extreme": [0, 1, 0, 1], "invalid": [1, 1, 0, 1],
             "failure": [0, 0, 0, 0]})
        [decision] = report["decisions"]
        mildest = ["ordinary"] * 3 + ["invalid"]
        self.assertEqual([one["fixtureClass"] for one in decision["rules"]], mildest)
        self.assertEqual([one["class"] for one in decision["run"]["failures"]],
                         ["extreme", "invalid"])
        rows = csv.DictReader(io.StringIO(self.report("--format", "csv")))
        self.assertEqual([row["fixtureClass"] for row in rows], mildest)
        first_page, rest = self.report("--format", "html").split("How to read this report</h2>")
        self.assertIn("ordinary: 3 of 3 passed; extreme: 0 of 1 passed", first_page)
        self.assertIn("class extreme", first_page)
        self.assertIn("Class extreme: the &lt;fee&gt; overflows", rest)

    def test_rows_and_pairs_are_counted_in_front_and_their_gaps_further_on(self):
        self.add_rows(wrong=range(1, 31))
        self.run_right()
        first_page, rest = self.report().split("## How to read this report")
        for words in (f"{ROWS} of {ROWS + 3} rows used; 2 hidden by a row with the same key, 1",
                      "5 of 7 pairs of rules shown together; 1 impossible, 1 not reached",
                      f"would pass in 3 rows that no fixture uses and in {ROWS + 1} cells"):
            self.assertIn(words, first_page)
        self.assertRegex(rest, rf"{ROWS + 1}-{ROWS + 2} .*not used.*another row has the same")
        self.assertRegex(rest, r"NOTE.* all .*not shown")
        self.assertRegex(rest, r"RATE.* 7 .*not shown")
        self.assertRegex(rest, r"R1.*R5.*not reached")
        self.assertIn(f"30 of {ROWS} fixtures", rest)
        self.assertNotIn("row-30", rest)
        totals = self.summary("report", "out", status=1)["totals"]
        self.assertEqual((totals["tables"]["rowsUsed"], totals["tables"]["rowsWithSameKey"],
                          totals["pairs"]),
                         (ROWS, 2, {"shown": 5, "impossible": 1, "notShown": 0, "unreached": 1}))

    def test_the_totals_of_several_suites_are_sums(self):
        self.add_rows()
        self.write("out/fixtures/Twin.fixtures.json", {**self.suite, "decision": "Twin"})
        self.write("out/rules/Twin.rules.json", {**self.inventory, "decision": "Twin"})
        self.run_right()
        totals = self.summary("report", "out", status=1)["totals"]
        self.assertEqual((totals["classes"]["ordinary"]["passed"], totals["tables"]["rows"]),
                         (2 * (ROWS + 3), 2 * (ROWS + 3)))
