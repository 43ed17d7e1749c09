"""`cobeq triage`: categories, the ledger, the gate and the committee's report."""
import os
import shutil
import subprocess
from pathlib import Path

from deciding import LEDGER, NO_FEE
from support import COBEQ
from traffic import EVIDENCE, RIGHT, TrafficTest, cents, numbers_of


class TriageTest(TrafficTest):
    def setUp(self):
        super().setUp()
        [self.group] = self.differ("18.01")

    def differ(self, fee, *more, status=1):
        found = self.replay(self.accounts(), "--command", self.service({"18.00": fee}), "--as-of",
                            "2026-03-31", *more, status=status)
        return [group["id"] for group in found["groups"]]

    def state(self, status):
        [run] = self.summary("triage", ".", status=status)["runs"]
        return run["groups"][0]["state"]

    def test_only_the_last_three_categories_pass_and_only_once_signed_off(self):
        self.assertEqual(self.state(1), "open")
        for category, passes in (("new-wrong", False), ("ambiguous", True), ("legacy-wrong", True),
                                 ("comparison-wrong", False), ("legacy-odd", True)):
            with self.subTest(category):
                self.decide("triage", ".", self.group, "--as", category)
                self.assertEqual(self.state(1), "to sign off" if passes else "to fix")
                self.decide("sign-off", ".")
                self.assertEqual(self.state(0 if passes else 1), "accepted" if passes else "to fix")
        self.cobeq("verify", ".")
        self.cobeq("report", ".")
        self.differ("18.01", status=0)

    def test_a_triage_holds_for_its_own_differences_alone(self):
        self.decide("triage", ".", "R4", "--as", "legacy-wrong")
        self.decide("sign-off", ".")
        self.assertNotEqual(self.differ("18.02"), [self.group])
        self.assertEqual(self.state(1), "open")
        self.assertIn("no current run", self.decide("triage", ".", self.group, "--as", "ambiguous",
                                                    status=2).stderr)

    def test_a_withdrawal_another_run_and_an_amendment_each_shut_the_gate(self):
        self.decide("triage", ".", self.group, "--as", "legacy-wrong")
        self.decide("sign-off", ".")
        self.replay("accounts.csv", "--command", RIGHT, "--label", "april")
        self.assertEqual(self.summary("triage", ".", status=1)["obstacles"],
                         ["1 group is triaged but not signed off"])
        self.decide("withdraw", ".", 1)
        self.decide(*NO_FEE)
        self.assertEqual(self.summary("triage", ".", status=1)["obstacles"], [
            "the run `april` is stale", "the run `replay` is stale", "1 group is not triaged"])

    def test_no_difference_passes_but_no_comparison_does_not(self):
        self.replay("accounts.csv", "--command", RIGHT)
        self.assertTrue(self.summary("triage", ".")["met"])
        self.replay("accounts.csv")
        self.assertFalse(self.summary("triage", ".", status=1)["met"])

    def test_a_run_that_stops_midway_shuts_the_gate(self):
        self.replay("accounts.csv", "--command", RIGHT, "--label", "april")
        self.write("a.csv", "id,fee\n1,0\n")
        self.write("broken.csv", 'id,fee\n1,0\n2,"0\n')
        for broken in (("replay", ".", "--inputs", "accounts.csv", "--results", "a.csv"),
                       ("reconcile", "a.csv", "broken.csv", "--key", "id", "--suite", ".")):
            self.replay("accounts.csv", "--command", RIGHT)
            self.cobeq("triage", ".")
            self.cobeq(*broken, "--label", "replay", status=2)
            self.assertEqual(self.summary("triage", ".", status=1)["obstacles"],
                             ["the run `replay` is unfinished"])
            self.assertIn("unfinished", self.cobeq("report", ".", status=1).stdout)

    def test_edited_results_are_refused(self):
        self.edit('"kind": "value"', '"kind": "decided"', EVIDENCE)
        self.assertIn("edited", self.cobeq("triage", ".", status=2).stderr)
        self.cobeq("verify", ".", status=1)

    def test_the_report_shows_the_groups_the_owner_and_the_month_end(self):
        self.decide("triage", ".", self.group, "--as", "new-wrong", "--owner", "Migration lead")
        report = self.cobeq("report", ".", status=1).stdout
        count = len(numbers_of("R4"))
        for words in ("Triage is owned by: Migration lead", "Covered a month end: yes",
                      f"{count} differences in fee on R4, in all {cents(count)}",
                      "the new code is wrong", "1 group is to be fixed",
                      "not yet accepted, on R4", "| R6 | fixture "):
            self.assertIn(words, report)

    def test_a_group_is_triaged_and_signed_off_through_the_page(self):
        server = self.enterContext(subprocess.Popen(
            [COBEQ, "review", "."], cwd=self.folder, stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL, text=True))
        self.addCleanup(server.kill)
        browser = os.environ.get("CHROMIUM") or shutil.which("chromium")
        done = subprocess.run(
            ["node", Path(__file__).with_name("triage_in_browser.js"),
             server.stdout.readline().strip(), browser],
            capture_output=True, text=True, timeout=600)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertIn(f"group: {self.group}\ncategory: legacy-odd\n", self.text(LEDGER))
        self.assertEqual(self.state(0), "accepted")
