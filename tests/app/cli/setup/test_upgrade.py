"""Suites that the first release stored, in released/, under the present model."""
import shutil
from decimal import ROUND_DOWN, Decimal
from pathlib import Path

from support import CobeqTest

SUITE = "out/fixtures/GROWTH.fixtures.json"


class Upgrade(CobeqTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(Path(__file__).parents[1] / "released", self.folder, dirs_exist_ok=True)

    def generate(self, name, *options, status=0):
        return self.summary("generate", f"{name}.cbl", "--out", "out", *options, status=status)

    def test_corrected_values_and_proofs_are_named_and_need_update(self):
        stored = (self.folder / SUITE).read_bytes()
        for options in ((), ("--check",)):
            summary = self.generate("GROWTH", *options, status=1)
            changes = [one["change"] for one in summary["changes"]]
            self.assertTrue(any(change.startswith("GROWN was") for change in changes), changes)
            self.assertIn("the rule was proved unreachable, and is now covered", changes)
            self.assertEqual((self.folder / SUITE).read_bytes(), stored)

    def test_update_corrects_them_and_keeps_each_fixture(self):
        ids = [one["id"] for one in self.read_json(SUITE)["fixtures"]]
        self.assertEqual(self.generate("GROWTH", "--update")["unreachable"], 0)
        fixtures = self.read_json(SUITE)["fixtures"]
        self.assertLessEqual(set(ids), {one["id"] for one in fixtures})
        for fixture in fixtures:
            grown = 1000 * (1 + Decimal(fixture["given"]["RATE"])) ** 2
            self.assertEqual(fixture["expect"]["GROWN"],
                             str(grown.quantize(Decimal("0.01"), ROUND_DOWN)))
        self.assertEqual(self.generate("GROWTH", "--check")["changes"], [])

    def test_a_suite_without_such_faults_passes_the_check_and_needs_no_update(self):
        self.assertEqual(self.generate("PLAIN", "--check")["changes"], [])
        self.assertEqual(self.generate("PLAIN")["changes"], [])
        origin = self.read_json("out/fixtures/PLAIN.fixtures.json")["origin"]
        self.assertGreaterEqual(origin["modelRevision"], 1)

    def test_a_suite_from_before_kept_outputs_were_inputs_verifies(self):
        self.cobeq("verify", "out/fixtures/KEEPS.fixtures.json")
        self.assertEqual(self.generate("KEEPS")["changes"], [])
        fixtures = self.read_json("out/fixtures/KEEPS.fixtures.json")["fixtures"]
        self.assertTrue(any("-kept" in one["id"] for one in fixtures))

    def test_its_fixtures_have_no_class_until_it_is_generated_again(self):
        suite = "out/fixtures/PLAIN.fixtures.json"
        ids = {one["id"] for one in self.read_json(suite)["fixtures"]}
        run = ("run", suite, "--cobol", "PLAIN.cbl")
        who = ("--reviewer", "Auditor", "--reason", "Read")
        for command in ((*run, "--class", "ordinary"),
                        ("exclude", suite, "--class", "extreme", *who)):
            self.assertIn("run `cobeq generate` again", self.cobeq(*command, status=2).stderr)
        summary = self.summary(*run)
        self.assertEqual((summary["unclassified"], summary["classes"]["ordinary"]["fixtures"]),
                         (len(ids), 0))
        report = self.summary("report", suite)
        self.assertEqual(report["totals"]["unclassified"], len(ids))
        self.assertNotIn("ordinary", str(report["decisions"][0]["rules"]))
        self.assertIn(f"not known for {len(ids)} fixtures", self.cobeq("report", suite).stdout)
        self.cobeq("approve", suite, "R1", *who)
        self.cobeq("export", suite, "--to", "pytest", "-o", "tests")
        for name in (suite, "tests/Plain.fixtures.json"):
            self.assertNotIn('"class"', (self.folder / name).read_text())
        self.generate("PLAIN")
        self.assertLessEqual(ids, {one["id"] for one in self.read_json(suite)["fixtures"]})
        self.assertNotIn("unclassified", self.summary(*run, "--class", "ordinary"))

    def test_run_and_report_warn_until_it_is_generated_again(self):
        run = ("run", "out/fixtures/PLAIN.fixtures.json", "--cobol", "PLAIN.cbl")
        self.assertIn("an earlier cobeq generated", self.cobeq(*run).stderr)
        self.assertIn("An earlier cobeq generated", self.cobeq("report", "out").stdout)
        self.generate("PLAIN")
        self.assertNotIn("earlier cobeq", self.cobeq(*run).stderr)
