"""The causes that `run` finds by asking a live target, and the rules that they are laid on."""
from generated import GeneratingTest
from quoting import QuotingTest
from small_programs import SmallProgramTest
from support import python

STATE = "fee += state == 'KY'"
PLAN = "postage += 4 * (plan == 'B')"
DATE = "fee += 20 * (start < 20150101)"


class CauseTest(QuotingTest):
    def run_with(self, mistakes, *options):
        return self.summary("run", ".", "--command", self.service(*mistakes), *options, status=1)

    def test_several_mistakes_are_shown_apart_and_the_counts_add_up(self):
        summary = self.run_with([STATE, PLAN, DATE])
        shown = [(cause["given"]["START-DATE"] < 20150101, cause["given"]["PLAN-CD"] == "B",
                  cause["given"]["STATE-CD"] == "KY") for cause in summary["causes"]]
        self.assertEqual(shown, [(True, False, False), (False, True, False), (False, False, True)],
                         summary["causes"])
        self.assertEqual(sum(cause["count"] for cause in summary["causes"]), summary["failed"])
        self.assertCountEqual(
            [name for cause in summary["causes"] for name in cause["fixtures"]],
            [one["id"] for one in self.read_json("results/P.run.json")["results"]
             if one["status"] == "failed"])

    def test_a_rule_that_only_shares_the_failed_fixtures_is_not_blamed(self):
        self.run_with([PLAN])
        [decision] = self.summary("report", ".", status=1)["decisions"]
        failed = {rule["id"]: rule["verdict"] for rule in decision["rules"]
                  if rule["run"]["failed"]}
        self.assertEqual(failed.pop(self.rule("MOVE 2 TO POSTAGE")), "different")
        self.assertEqual(set(failed.values()), {"untested"})

    def test_the_further_requests_are_bounded(self):
        fixtures = len(self.fixtures())
        summary = self.run_with([STATE, PLAN], "--no-causes")
        self.assertEqual(len(self.requests()), fixtures)
        self.assertEqual({cause["tested"] for cause in summary["causes"]}, {False})
        for most in (1, 7, 60):
            with self.subTest(most):
                summary = self.run_with([STATE, PLAN], "--cause-requests", most)
                self.assertLessEqual(len(self.requests()), fixtures + most)
                self.assertEqual(sum(one["count"] for one in summary["causes"]), summary["failed"])
                self.fuzz(self.service(STATE, PLAN), "--cause-requests", most, runs=100, status=1)
                self.assertLessEqual(len(self.requests()), 100 + most + 2 * 3)  # Earlier causes.
        self.run_with([STATE, PLAN])
        self.assertGreater(len(self.requests()), fixtures + 60)

    def test_the_number_of_further_requests_is_told(self):
        text = self.cobeq("run", ".", "--command", self.service(PLAN), status=1).stdout
        self.assertIn(f"made {len(self.requests()) - len(self.fixtures())} further requests", text)

    def test_a_right_target_and_a_single_fixture_get_no_further_request(self):
        self.cobeq("run", ".", "--command", self.service())
        self.assertEqual(len(self.requests()), len(self.fixtures()))
        self.run_with(["fee += 1"], "--fixture", self.fixtures()[0]["id"])
        self.assertEqual(len(self.requests()), 1)


class PlatformTest(GeneratingTest):
    def test_a_difference_that_rests_on_the_platform_says_so(self):
        """The mainframe cuts YR / 4 to a whole number before it multiplies."""
        self.generate("PLATFORM")
        service = python(self.write("service.py", """import json, sys
for line in sys.stdin:
    g = json.loads(line)
    is_late = g["GRADE"].ljust(1).encode("cp037") > "M".encode("cp037")
    print(json.dumps({"LEAP-YR": g["YR"], "LATE-FLAG": "Y" if is_late else "N",
                      "PER-HEAD": 600 // g["HEADS"] if g["HEADS"] else 7}), flush=True)
"""))
        fuzz = ("fuzz", ".", "--command", service, "--runs", 200)
        [cause] = self.summary(*fuzz, status=1)["causes"]
        self.assertEqual(cause["expect"]["LEAP-YR"], cause["given"]["YR"] // 4 * 4)
        self.assertTrue(cause["restsOn"])
        self.assertIn("only a mainframe can confirm", cause["check"])
        self.assertIn("only a mainframe can confirm",
                      " ".join(self.cobeq(*fuzz, status=1).stdout.split()))


class WordingTest(SmallProgramTest):
    def test_a_group_in_a_condition_is_told_by_its_keys(self):
        self.generate(("AREA-CD. 10 LAND PIC XX. 10 TOWN PIC XX", "FEE PIC 99"),
                      ("MOVE 1 TO FEE", "IF AREA-CD > 'MMMM' MOVE 5 TO FEE END-IF"))
        [cause] = self.summary("run", "out", "--command", self.target("{'FEE': 1}"),
                               status=1)["causes"]
        self.assertIn("AREA-CD is LAND, TOWN in a row", " ".join(cause["when"]))

    def test_the_quotient_that_is_cut_is_named(self):
        """The mainframe keeps no decimals of DAYS / 7."""
        self.generate(("DAYS PIC 999", "FEE PIC 9(5)"), ("COMPUTE FEE = DAYS / 7 * 100",),
                      dialect="ibm")
        [cause] = self.summary("run", "out", "--command",
                               self.target("{'FEE': g['DAYS'] * 100 // 7}"), status=1)["causes"]
        self.assertIn("cuts the quotient DAYS / 7 before", cause["hint"])
