"""`cobeq report`. The verdicts themselves are tested in tests/report."""
import json

from fee_suite import FAULTY, INVENTORY, RIGHT, FeeSuiteTest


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

    def test_what_cannot_be_reported_is_refused(self):
        for options in (("--format", "html"), ("-o", "report.csv"), ("-o", INVENTORY),
                        ("-o", "out")):
            with self.subTest(options):
                self.cobeq("report", "out", *options, status=2)
        self.inventory["sourceHash"] = "another"
        self.save()
        self.assertIn("not generated with", self.cobeq("report", "out", status=2).stderr)
        (self.folder / INVENTORY).unlink()
        self.assertIn("is missing", self.cobeq("report", "out", status=2).stderr)
