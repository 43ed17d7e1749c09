"""An amendment is proved to change nothing else, or shows what else it changes."""
import json

from deciding import WHO
from small_programs import SmallProgramTest

FIELDS = ("BAL PIC 9(5)", "FEE PIC 99", "FLAG PIC X", "POINTS PIC 9(5)")
LOGIC = ("IF BAL < 1500 MOVE 12 TO FEE ELSE MOVE 0 TO FEE END-IF",
         "IF FEE > 20 MOVE 'H' TO FLAG ELSE MOVE 'L' TO FLAG END-IF",
         "DIVIDE BAL BY 7 GIVING POINTS")
KEEPS = "Proved for valid data: an input that does not fire R1"


class AmendReachTest(SmallProgramTest):
    def reach(self, *amendment):
        return self.summary("amend", "out", *amendment, *WHO)["reach"]

    def answers(self, given):
        return [json.loads(self.cobeq("eval", *options, "--out", "out", "--dialect", "gnucobol",
                                      input=json.dumps(given) + "\n").stdout)
                for options in ([], ["--amended"])]

    def proof_in_report(self, status=0):
        [decision] = self.summary("report", "out", status=status)["decisions"]
        return decision.get("amendmentProof")

    def test_other_outputs_and_rules_are_shown_with_an_input(self):
        self.generate(FIELDS, LOGIC)
        reach = self.reach("R1", "--then", "MOVE 25 TO FEE")
        self.assertEqual([one["output"] for one in reach["changedOutputs"]], ["FEE", "FLAG"])
        self.assertEqual({(one["rule"], one["firesNow"]) for one in reach["otherRules"]},
                         {("R3", True), ("R4", False)})
        old, new = self.answers(reach["changedOutputs"][1]["given"])
        self.assertEqual((old["FLAG"], new["FLAG"]), ("L", "H"))

    def test_a_later_call_that_changes_is_shown(self):
        self.generate(("BAL PIC 9(5)", "FEE PIC 99"),
                      ("IF BAL < 1500 MOVE 12 TO OWED MOVE 0 TO FEE",
                       "ELSE MOVE OWED TO FEE END-IF"), ("01 OWED PIC 99 VALUE 0.",))
        reach = self.reach("R1", "--then", "MOVE 15 TO OWED MOVE 0 TO FEE")
        self.assertTrue(reach["proof"]["unlessFiredEarlier"])
        self.assertNotIn("outside", reach)
        self.assertEqual(self.answers(reach["laterCall"]["given"]), [{"FEE": 12}, {"FEE": 15}])

    def test_what_stays_is_proved(self):
        self.generate(FIELDS, LOGIC)
        said = self.cobeq("amend", "out", "R1", "--then", "MOVE 15 TO FEE", *WHO).stdout
        self.assertIn(KEEPS + ", with the amendment or without, keeps its answer.", said)
        self.assertIn("FLAG, POINTS stay the same on every input.", said)
        self.assertNotIn("Not proved", said)
        self.assertIn(KEEPS, self.cobeq("report", "out").stdout)

    def test_the_report_has_the_proof_of_the_amendments_in_force_and_no_other(self):
        self.generate(FIELDS, LOGIC)
        self.reach("R1", "--then", "MOVE 15 TO FEE")
        self.assertEqual(self.proof_in_report()["keptOutputs"], ["FLAG", "POINTS"])
        self.reach("R3", "--when", "FEE > 14")
        self.cobeq("approve", "out", "R2", *WHO)
        self.assertEqual(self.proof_in_report(), {
            "entries": [1, 2], "rules": ["R1", "R3"], "keepsOtherAnswers": True,
            "keptOutputs": ["POINTS"]})
        self.cobeq("withdraw", "out", "2", *WHO)
        self.assertEqual(self.proof_in_report()["entries"], [1])
        source = (self.folder / "P.cbl").read_text()
        self.write("P.cbl", source.replace("BAL BY 7", "FEE BY 7"))
        self.assertIsNone(self.proof_in_report())
        self.cobeq("generate", "--out", "out", "--dialect", "gnucobol", "--update")
        self.assertEqual(self.proof_in_report()["keptOutputs"], ["FLAG"])
        self.cobeq("withdraw", "out", "1", *WHO)
        self.assertIsNone(self.proof_in_report())
