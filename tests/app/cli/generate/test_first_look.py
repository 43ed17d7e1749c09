"""A suite of effort 0 is right as far as it goes, and says that it does not go far."""
import shutil

from deciding import INVENTORY, NO_FEE, SUITE, WHO
from support import COBEQ, EXAMPLE, ROOT, CobeqTest


class FirstLookTest(CobeqTest):
    def setUp(self):
        super().setUp()
        for name in ("DDAFEE01.cbl", "DDAACCT.cpy", "cobeq.toml"):
            shutil.copy(EXAMPLE / name, self.folder)
        self.made = self.summary("generate", "--effort", 0)

    def is_marked(self):
        kinds = [finding["kind"] for finding in self.read_json(INVENTORY)["findings"]]
        report = self.cobeq("report", ".", "-o", "report.md")
        in_report = "is a first look" in (self.folder / "report.md").read_text()
        self.assertEqual("first look" in kinds, in_report, report.stdout)
        return in_report

    def test_it_covers_the_rules_and_the_program_agrees(self):
        self.assertEqual((self.made["rules"], self.made["covered"]), (6, 6))
        confirmed = self.summary("confirm", ".")
        self.assertEqual(confirmed["passed"], len(self.read_json(SUITE)["fixtures"]))
        self.assertTrue(self.is_marked())

    def test_a_full_search_keeps_its_inputs_and_takes_the_mark_away(self):
        first = {one["id"]: one["given"] for one in self.read_json(SUITE)["fixtures"]}
        self.cobeq("generate")
        now = {one["id"]: one["given"] for one in self.read_json(SUITE)["fixtures"]}
        self.assertEqual({name: now[name] for name in first}, first)
        self.assertFalse(self.is_marked())
        self.assertGreater(len(now), len(first))
        self.cobeq("generate", "--out", "direct")
        self.assertEqual(self.summary("mutate", SUITE), self.summary("mutate", "direct"))

    def test_a_decision_in_the_ledger_leaves_the_mark(self):
        self.cobeq(*NO_FEE, *WHO)
        self.assertTrue(self.is_marked())
        self.assertIn("first look", self.cobeq("exclude", ".", "R1", *WHO).stderr)
        self.assertTrue(self.is_marked())
        self.cobeq("withdraw", ".", 2, *WHO)
        self.assertTrue(self.is_marked())

    def test_a_full_suite_never_becomes_one(self):
        configuration = self.folder / "cobeq.toml"
        configuration.write_text("effort = 0\n" + configuration.read_text())
        self.cobeq("generate", "--effort", 1)
        full = (self.folder / SUITE).read_bytes()
        self.cobeq("generate")
        self.assertEqual((self.folder / SUITE).read_bytes(), full)
        self.cobeq(*NO_FEE, *WHO)
        self.assertFalse(self.is_marked())

    def test_a_run_and_an_export_warn_and_a_gate_refuses(self):
        run = ("run", ".", "--command", f"'{COBEQ}' eval")
        self.assertIn("only a first look", self.cobeq(*run).stderr)
        self.assertIn("a gate needs a full suite",
                      self.cobeq(*run, "--min-rule-coverage", 100, status=2).stderr)
        self.assertIn("only a first look",
                      self.cobeq("export", ".", "--to", "pytest", "-o", "tests").stderr)

    def test_the_number_of_jobs_changes_nothing(self):
        source = next((ROOT / "tests/cases/premium").glob("*.cbl"))
        suites = []
        for jobs in (1, 3):
            out = self.folder / f"with-{jobs}"
            self.cobeq("generate", source, "--effort", 0, "--jobs", jobs, "--out", out)
            suites.append([path.read_bytes() for path in sorted(out.glob("*/*.json"))])
        self.assertEqual(len(suites[0]), 2)
        self.assertEqual(suites[0], suites[1])
