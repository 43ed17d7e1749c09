"""`cobeq report`. The verdicts themselves are tested in tests/report."""
import csv
import json
import re
import shutil

from fee_suite import FAULTY, INVENTORY, RIGHT, FeeSuiteTest
from support import EXAMPLE, CobeqTest


class ReportTest(FeeSuiteTest):
    def verdicts(self, status=0):
        report = json.loads(self.cobeq("report", "out", "--format", "json", status=status).stdout)
        return [rule["verdict"] for rule in report["decisions"][0]["rules"]]

    def test_verdicts_follow_the_last_run(self):
        self.assertEqual(self.verdicts(), ["untested"] * 3)
        self.cobeq("run", "out", "--command", RIGHT)
        self.assertEqual(self.verdicts(), ["unconfirmed"] * 3)
        self.cobeq("run", "out", "--command", FAULTY, status=1)
        self.assertEqual(self.verdicts(status=1), ["unconfirmed", "different", "different"])

    def test_an_edited_expectation_has_no_evidence(self):
        self.cobeq("run", "out", "--command", RIGHT)
        self.suite["fixtures"][0]["expect"]["fee"] = "1.00"
        self.save()
        self.assertEqual(self.verdicts(), ["untested", "unconfirmed", "unconfirmed"])

    def test_an_edit_of_the_source_counts_and_other_line_ends_do_not(self):
        self.cobeq("run", "out", "--command", RIGHT)
        self.source.write_bytes(self.source.read_bytes().replace(b"\n", b"\r\n"))
        self.assertEqual(self.verdicts(), ["unconfirmed"] * 3)
        self.source.write_bytes(self.source.read_bytes().replace(b"18.00", b"19.00"))
        self.assertEqual(self.verdicts(), ["untested"] * 3)

    def test_the_results_of_a_run_cannot_stand_in_for_the_legacy_program(self):
        self.cobeq("run", "out", "--command", RIGHT)
        evidence = self.read_json("out/results/Fee.run.json")
        self.write("out/results/Fee.confirm.json", evidence)
        self.assertIn("another command", self.cobeq("report", "out", status=2).stderr)
        self.write("out/results/Fee.confirm.json", {**evidence, "kind": "confirm"})
        self.assertEqual(self.verdicts(), ["unconfirmed"] * 3)

    def test_markdown_is_the_default_and_a_files_name_picks_json(self):
        self.cobeq("run", "out", "--command", RIGHT)
        text = self.cobeq("report", "out").stdout
        for part in ("Rules with a passing fixture: 3 of 3", "Boundaries exercised: 1 of 1",
                     "| R1, R4, R5 | unconfirmed | the legacy program has not been run |"):
            self.assertIn(part, text)
        self.cobeq("report", "out", "-o", "new/report.json")
        self.assertEqual(self.read_json("new/report.json"), self.summary("report", "out"))

    def test_a_files_name_picks_html_or_csv(self):
        self.cobeq("run", "out", "--command", FAULTY, "--build", "=1+1", status=1)
        self.cobeq("report", "out", "-o", "report.HTML", status=1)
        page = (self.folder / "report.HTML").read_text()
        first_page = page[page.index("<body>"):page.index("Contents</h2>")]
        for part in ("=1+1", "Fee differs.", "The largest difference is 18.00",
                     "The legacy program has not been run"):
            self.assertIn(part, first_page)
        self.assertIn("fee: expected 0.00, got 18.00", page)
        self.assertRegex(page, r"class=different>.*R4.*81</i><span> +MOVE 18.00 TO WS-FEE")
        self.assertEqual(set(re.findall(r'(?:href|src)="([^#][^"]*)"', page)), {"data:,"})
        anchors = set(re.findall(r' id="?([^" >]+)', page))
        self.assertEqual(set(re.findall(r'href="#([^"]*)"', page)) - anchors, set())

        self.cobeq("report", "out", "-o", "report.csv", status=1)
        with open(self.folder / "report.csv", newline="", encoding="utf-8") as file:
            rows = [(row["rule"], row["verdict"], row["build"]) for row in csv.DictReader(file)]
        self.assertEqual(rows, [("R1", "unconfirmed", "'=1+1"), ("R4", "different", "'=1+1"),
                                ("R5", "different", "'=1+1")])

    def test_what_cannot_be_reported_is_refused(self):
        for options in (("--format", "pdf"), ("-o", "report.pdf"), ("-o", INVENTORY),
                        ("-o", "out")):
            with self.subTest(options):
                self.cobeq("report", "out", *options, status=2)
        self.inventory["sourceHash"] = "another"
        self.save()
        self.assertIn("not generated with", self.cobeq("report", "out", status=2).stderr)
        (self.folder / INVENTORY).unlink()
        self.assertIn("is missing", self.cobeq("report", "out", status=2).stderr)


class GeneratedSuiteTest(CobeqTest):
    def decision(self, status=0):
        return self.summary("report", ".", status=status)["decisions"][0]

    def test_a_fixture_or_an_inventory_that_was_edited_does_not_count(self):
        self.cobeq("generate", "--config", EXAMPLE / "cobeq.toml", "--jobs", "1")
        self.cobeq("run", ".", "--command", RIGHT)
        name = "fixtures/MonthlyMaintenanceFee.fixtures.json"
        suite = self.read_json(name)
        edited = next(one for one in suite["fixtures"] if one["id"] == "R4-in")
        del edited["seal"]
        self.write(name, suite)
        decision = self.decision(status=1)
        self.assertEqual(decision["editedFixtures"], ["R4-in"])
        untested = {rule["id"] for rule in decision["rules"] if rule["verdict"] == "untested"}
        self.assertEqual(untested, set(edited["keptFor"]))

        name = "rules/MonthlyMaintenanceFee.rules.json"
        inventory = self.read_json(name)
        inventory["rules"][3]["status"] = "unreachable"
        self.write(name, inventory)
        self.assertEqual({rule["verdict"] for rule in self.decision(status=1)["rules"]},
                         {"untested"})

    def test_a_rule_that_shows_only_in_a_masked_field_is_unobserved(self):
        source = (EXAMPLE / "DDAFEE01.cbl").read_text()
        self.write("MASKED.cbl", source.replace("2000-MONTHLY-FEE.\n", """2000-MONTHLY-FEE.
           IF WS-HOLDER-AGE > 99 MOVE 'A' TO FEE-ACCT-NO
           ELSE MOVE 'B' TO FEE-ACCT-NO END-IF
"""))
        shutil.copy(EXAMPLE / "DDAACCT.cpy", self.folder)
        configuration = (EXAMPLE / "cobeq.toml").read_text().replace("DDAFEE01", "MASKED")
        self.write("cobeq.toml", configuration + """[[decision.normalise]]
kind = "mask"
fields = ["FEE-ACCT-NO"]
reason = "It is made up"
""")
        self.cobeq("generate", "--jobs", "1")
        self.cobeq("run", ".", "--command", RIGHT)
        self.assertEqual([rule["verdict"] for rule in self.decision()["rules"]],
                         ["unobserved"] * 2 + ["unconfirmed"] * 6)
