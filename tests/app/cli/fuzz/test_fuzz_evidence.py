"""What becomes of a finding of `fuzz`: in the report, at sign-off, and in the suite."""
import json
import signal
import subprocess
import time
from decimal import Decimal

from deciding import WHO
from quoting import EVIDENCE, QuotingTest, fee_of
from small_programs import INVENTORY, SmallProgramTest
from support import COBEQ


class EvidenceTest(QuotingTest):
    def faulty(self):
        """It has another postage for plan B on each input that is no fixture's."""
        known = [fixture["given"] for fixture in self.fixtures() if not fixture.get("own")]
        return self.service(f"postage += 4 * (plan == 'B' and given not in {known!r})")

    def find(self):
        """Returns the rule that it lies in."""
        self.cobeq("run", ".", "--command", self.faulty())
        self.fuzz(self.faulty(), status=1)
        return self.rule("MOVE 2 TO POSTAGE")

    def decision(self, status=0):
        [decision] = self.summary("report", ".", status=status)["decisions"]
        return decision

    def different(self, status=1):
        return [rule["id"] for rule in self.decision(status)["rules"]
                if rule["verdict"] == "different"]

    def fresh_inputs(self, status=0):
        first_page = self.cobeq("report", ".", status=status).stdout.split("## How to read")[0]
        [line] = [line for line in first_page.splitlines() if "Fresh inputs" in line]
        return line

    def test_the_first_page_and_each_rule_count_the_fresh_inputs(self):
        self.assertIn("none were compared", self.fresh_inputs())
        self.fuzz(self.service(), "--build", "1.4.2")
        self.assertRegex(self.fresh_inputs(), "500 .*compared with build `1.4.2`; none differed")
        counts = {rule["id"]: rule["freshInputs"] for rule in self.decision()["rules"]}
        self.assertEqual(counts[self.rule("MOVE 2 TO POSTAGE")],
                         sum(one["PLAN-CD"] == "B" for one in self.requests()))
        different = self.fuzz(self.faulty(), status=1)["different"]
        self.assertIn(f"; {different} differed", self.fresh_inputs(status=1))

    def test_fresh_inputs_of_another_model_do_not_count(self):
        self.fuzz(self.service())
        self.cobeq("amend", ".", self.rule("MOVE 2 TO POSTAGE"), "--then", "MOVE 9 TO POSTAGE",
                   *WHO)
        self.assertIn("none were compared", self.fresh_inputs())

    def test_a_finding_stands_through_other_seeds_and_runs_until_it_is_mended(self):
        rule = self.find()
        self.assertEqual(self.different(), [rule])
        self.fuzz(self.faulty(), "--seed", 2, runs=1, status=1)
        self.cobeq("run", ".", "--command", self.faulty())
        self.assertEqual(self.different(), [rule])
        self.fuzz(self.service(), "--seed", 2, runs=1)
        self.assertEqual(self.different(status=0), [])

    def test_a_finding_stands_when_another_rule_is_decided_but_not_its_own(self):
        rule = self.find()
        self.cobeq("exclude", ".", self.rule("MOVE 1 TO POSTAGE"), *WHO)
        self.assertEqual(self.different(), [rule])
        self.cobeq("exclude", ".", rule, *WHO)
        self.assertEqual(self.different(status=0), [])

    def test_a_finding_stands_through_a_run_of_another_class(self):
        rule = self.find()
        subprocess.run([COBEQ, "fuzz", ".", "--command", self.faulty(), "--class", "extreme",
                        "--runs", "1"], cwd=self.folder, capture_output=True)
        self.assertIn(rule, self.different())

    def test_sign_off_warns_of_a_finding_and_goes_stale_with_a_new_one(self):
        self.cobeq("run", ".", "--command", self.faulty())
        self.assertNotIn("fuzzing", self.cobeq("sign-off", ".", *WHO).stderr)
        self.assertEqual(self.decision()["ledger"][-1]["state"], "in force")
        self.fuzz(self.faulty(), status=1)
        self.assertEqual(self.decision(status=1)["ledger"][-1]["state"], "stale")
        self.assertIn("neither mended nor decided: F1", self.cobeq("sign-off", ".", *WHO).stderr)

    def test_an_input_without_an_answer_leaves_some_rule_different(self):
        self.cobeq("run", ".", "--command", self.service())
        dying = self.service("if len(open('requests.jsonl').readlines()) == 20: sys.exit(3)")
        [cause] = self.fuzz(dying, "--no-causes", runs=30, status=1)["causes"]
        [rule] = self.different()
        self.assertIn(rule, cause["fires"])

    def test_a_cause_that_run_and_fuzz_both_find_is_listed_once(self):
        service = self.service("postage += 4 * (plan == 'B')")
        self.cobeq("run", ".", "--command", service, status=1)
        self.fuzz(service, status=1)
        report = self.cobeq("report", ".", status=1).stdout
        self.assertIn("\n1 cause in ", report)
        self.assertRegex(report, "C1, F1|F1, C1")

    def test_a_finding_cannot_be_edited_away(self):
        self.find()
        self.write(EVIDENCE, {**self.read_json(EVIDENCE), "causes": [], "different": 0})
        self.assertIn("edited", self.cobeq("report", ".", status=2).stderr)

    def test_an_interrupted_run_is_not_clean_and_keeps_the_earlier_evidence(self):
        for earlier, status in ((self.service, 0), (self.faulty, 1)):
            self.fuzz(earlier(), status=status)
            before = self.read_json(EVIDENCE)
            with subprocess.Popen(
                    [COBEQ, "fuzz", ".", "--command", self.service(), "--runs", "1000000",
                     "--json"], cwd=self.folder, stdout=subprocess.PIPE) as fuzzing:
                while fuzzing.poll() is None and not (self.folder / "requests.jsonl").read_text():
                    time.sleep(0.01)
                fuzzing.send_signal(signal.SIGINT)
                summary = json.loads(fuzzing.communicate(timeout=60)[0])
            self.assertEqual((fuzzing.returncode, summary["interrupted"]), (1, True))
            self.assertEqual(self.read_json(EVIDENCE), before)

    def test_an_interrupted_run_adds_its_differences_to_clean_evidence(self):
        self.fuzz(self.service())
        service = self.service("fee += 1", "if len(open('requests.jsonl').readlines()) == 30:",
                               "    os.kill(int(open('pid').read()), signal.SIGINT)")
        subprocess.run(["sh", "-c", 'echo $$ > pid; exec "$@"', "sh", COBEQ, "fuzz", ".",
                        "--command", service], cwd=self.folder, capture_output=True)
        self.assertRegex(self.fresh_inputs(status=1), r"500 .*; \d+ differed")

    def test_a_run_that_compares_nothing_keeps_the_earlier_evidence(self):
        self.fuzz(self.service())
        before = self.read_json(EVIDENCE)
        self.assertEqual(self.fuzz(self.service(), "--class", "failure", status=1)["runs"], 0)
        self.assertEqual(self.read_json(EVIDENCE), before)

    def test_a_kept_input_fails_the_run_and_is_kept_once(self):
        service = self.faulty()
        self.cobeq("run", ".", "--command", service)
        [cause] = self.fuzz(service, status=1)["causes"]
        [kept] = self.summary("keep", ".")["fixtures"]
        self.assertEqual(self.summary("keep", ".")["added"], 0)
        self.cobeq("generate")
        [fixture] = [one for one in self.fixtures() if one["id"] == kept]
        self.assertEqual(fixture["given"], cause["given"])
        self.assertEqual(Decimal(fixture["expect"]["FEE"]), fee_of(cause["given"]))
        self.assertEqual(fixture["expect"]["POSTAGE"], "2.00")
        self.assertEqual(self.summary("run", ".", "--command", service, status=1)["failed"], 1)
        self.cobeq("run", ".", "--command", self.service())

    def test_a_cause_of_replay_is_never_kept(self):
        record = {"AMOUNT": "4711.13", "STATE-CD": "OH", "START-DATE": 20200320, "PLAN-CD": "B"}
        self.write("day.jsonl", json.dumps(record))
        [cause] = self.summary("replay", ".", "--inputs", "day.jsonl", "--command", self.faulty(),
                               status=1)["causes"]
        before = self.fixtures()
        for choice in ((), ("--cause", cause["id"])):
            self.assertIn("`replay` cannot be kept",
                          self.cobeq("keep", ".", *choice, status=2).stderr)
        self.assertEqual(self.fixtures(), before)


class CopiedRuleTest(SmallProgramTest):
    def test_a_finding_in_two_rules_stands_until_both_are_decided(self):
        surcharge = "IF BAL > 1500 MOVE 12 TO FEE END-IF"
        self.generate(("BAL PIC 9(5)", "TIER PIC X", "FEE PIC 99"),
                      ("MOVE 0 TO FEE", "IF TIER = 'A'", surcharge, "ELSE ", surcharge, "END-IF "))
        [cause] = self.summary("fuzz", "out", "--command", self.target("{'FEE': 0}"), "--runs", 500,
                               status=1)["causes"]
        first, second = [rule["id"] for rule in self.read_json(INVENTORY)["rules"] if rule["then"]]
        self.cobeq("exclude", "out", first, *WHO)
        [decision] = self.summary("report", "out", status=1)["decisions"]
        verdicts = {rule["id"]: rule["verdict"] for rule in decision["rules"]}
        self.assertEqual((verdicts[first], verdicts[second]), ("excluded", "different"))
        for rule in set(cause["rules"]) - {first}:
            self.cobeq("exclude", "out", rule, *WHO)
        self.cobeq("report", "out")
