"""`cobeq run --command`."""
import json
import shutil

from fee_suite import FAULTY, RIGHT, SUITE, FeeSuiteTest, all_ordinary
from support import python

EVIDENCE = "out/results/Fee.run.json"


class RunTest(FeeSuiteTest):
    def service(self, on_low_balance):
        """A right service, but for what it does on the second of the three fixtures."""
        return python(self.write("service.py", f"""import os, sys, time
for line in sys.stdin:
    if "4999.99" in line:
        {on_low_balance}
    else:
        print('{{"fee": 0}}')
    sys.stdout.flush()
"""))

    def results(self):
        return self.read_json(EVIDENCE)["results"]

    def test_a_right_service_passes_and_the_suite_is_left_alone(self):
        before = (self.folder / SUITE).read_bytes()
        self.assertEqual(self.summary("run", "out", "--command", RIGHT),
                         {"fixtures": 3, "passed": 3, "failed": 0, "skipped": 0,
                          "classes": all_ordinary(3), "causes": [],
                          "rules": 3, "covered": 3, "unreachable": 0, "unreached": 0})
        self.assertEqual(self.read_json(EVIDENCE)["target"], RIGHT)
        self.assertEqual((self.folder / SUITE).read_bytes(), before)

    def test_a_failure_shows_the_rule_the_values_and_the_cobol(self):
        text = self.cobeq("run", SUITE, "--command", FAULTY, status=1).stdout
        for part in ("rule R5", "fee differs, by up to 18.00", 'avgBalance = "5000.00"',
                     "WS-FEE = 0.00", 'fee: expected "0.00", got "18.00"',
                     "2 of 3 fixtures passed"):
            self.assertIn(part, text)
        self.assertRegex(text, r"83 \| +MOVE ZERO TO WS-FEE")

    def test_numbers_never_pass_through_a_double(self):
        for number, status in (("18", 0), ("1.8e1", 0), ("18.000000000000000001", 1)):
            with self.subTest(number):
                target = self.service(f"""print('{{"fee": {number}}}')""")
                self.cobeq("run", "out", "--command", target, status=status)

    def test_a_fault_fails_its_fixture_and_the_run_goes_on(self):
        for action, cause in (("sys.exit(3)", "exited with status 3"),
                              ("time.sleep(600)", "no answer within 3 s"),
                              ("print('oops')", "oops"),
                              ("print('[18]')", "not an object"),
                              ("os.write(1, b'\\xff\\x00\\n')", "not JSON"),
                              ("""print('{"fee": 1, "fee": 18}')""", "twice"),
                              ("""print('{"FEE": 18}')""", 'the answer has "FEE"'),
                              ("""print('{"fee": 18, "$error": "no rate"}')""", "no rate")):
            with self.subTest(action):
                done = self.cobeq("run", "out", "--command", self.service(action), "--timeout", 3,
                                  status=1)
                self.assertIn(cause, done.stdout)
                self.assertEqual([one["status"] for one in self.results()],
                                 ["passed", "failed", "passed"])

    def test_a_surplus_answer_is_never_taken_for_the_next_fixtures(self):
        target = self.service("""print('{"fee": 18}\\n{"fee": 0}')""")
        self.assertIn("more lines", self.cobeq("run", "out", "--command", target, status=1).stdout)
        self.assertEqual(self.results()[1]["status"], "failed")

    def test_a_target_that_does_not_start_leaves_the_evidence_whole(self):
        self.cobeq("run", "out", "--command", RIGHT)
        for command in ("no-such-program", "true", python("missing.py")):
            with self.subTest(command):
                self.assertIn("did not start",
                              self.cobeq("run", "out", "--command", command, status=2).stderr)
        self.assertEqual(self.read_json(EVIDENCE)["target"], RIGHT)

    def test_the_target_is_started_once_for_all_suites(self):
        shutil.copy(self.folder / SUITE, self.folder / "out/fixtures/Copy.fixtures.json")
        summary = self.summary("run", "out", SUITE, "--command", f"echo x >> starts; {RIGHT}")
        self.assertEqual(summary["passed"], 6)
        self.assertEqual((self.folder / "starts").read_text(), "x\n")

    def test_no_fixture_is_no_success(self):
        self.suite["fixtures"] = []
        self.save()
        self.assertIn("no fixture", self.cobeq("run", "out", "--command", RIGHT, status=1).stderr)

    def test_a_changed_source_is_a_warning_and_a_missing_one_is_not(self):
        self.source.write_text(self.source.read_text().replace("18.00", "19.00"))
        self.assertIn("DDAFEE01.cbl: warning: this file has changed",
                      self.cobeq("run", "out", "--command", RIGHT).stderr)
        self.source.unlink()
        self.assertEqual(self.cobeq("run", "out", "--command", RIGHT).stderr, "")

    def test_the_least_that_a_suite_can_be_as_windows_saves_it(self):
        least = {"formatVersion": 1, "decision": "Fee", "source": "FEE.cbl",
                 "fixtures": [{"id": "one", "given": {"a": "é"}, "expect": {"a": "é"}}]}
        text = json.dumps(least, indent=2, ensure_ascii=False).replace("\n", "\r\n")
        self.write("least.fixtures.json", text.encode("utf-8-sig"))
        self.cobeq("run", "least.fixtures.json", "--command", "cat")
        self.assertTrue((self.folder / "results/least.run.json").is_file())

    def test_a_malformed_suite_is_refused_with_its_place(self):
        self.write(SUITE, '{"formatVersion": 1,\n "decision": "Fee",\n "source": FEE}')
        errors = self.cobeq("run", "out", "--command", RIGHT, status=2).stderr
        self.assertIn(f"{SUITE}:3:12: error: this is not JSON", errors)
        self.assertIn('"source": FEE', errors)
        self.assertFalse((self.folder / EVIDENCE).exists())
