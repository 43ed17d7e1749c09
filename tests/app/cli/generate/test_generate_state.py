"""Generating for programs that keep state between calls, and what a proof may then say."""
import unittest

from generated import Generated
from support import COBEQ, CobeqTest

PIN = ("01 WRONG PIC 99 VALUE 0.",
       "IF OP = 'N' ADD 1 TO WRONG IF WRONG > 3 MOVE 'LOCK' TO RES END-IF END-IF")
TICK = """IDENTIFICATION DIVISION. PROGRAM-ID. TICK. DATA DIVISION.
WORKING-STORAGE SECTION. 01 N PIC 99 VALUE 0. LINKAGE SECTION. 01 X PIC 99.
PROCEDURE DIVISION USING X. ADD 1 TO N MOVE N TO X GOBACK. END PROGRAM TICK.
"""


def program(working, procedure, nested="", attribute=""):
    return f"""       >>SOURCE FREE
IDENTIFICATION DIVISION. PROGRAM-ID. P {attribute}.
DATA DIVISION. WORKING-STORAGE SECTION.
{working}
LINKAGE SECTION.
01 L. 05 OP PIC X. 05 AMT PIC 9(4). 05 TAG PIC X(4). 05 RES PIC X(4).
PROCEDURE DIVISION USING L.
MOVE 'NO' TO RES
{procedure}
GOBACK.
{nested}END PROGRAM P.
"""


def calls_of(fixture):
    return [*fixture["given"].get("$before", []), fixture["given"]]


class StateTest(CobeqTest):
    def generate(self, *parts, options=(), **more):
        self.write("P.cbl", program(*parts, **more))
        summary = self.summary("generate", "P.cbl", "--fresh", "--update", *options)
        return Generated(summary, self.read_json("fixtures/P.fixtures.json"),
                         self.read_json("rules/P.rules.json"))

    def run_against(self, text, status):
        self.write("new/P.cbl", text)
        self.cobeq("run", ".", "--command", f"'{COBEQ}' eval new/P.cbl", status=status)

    def assert_all_covered_and_confirmed(self, made):
        self.assertEqual(made.summary["covered"], made.summary["rules"])
        self.assertEqual(self.summary("confirm", ".")["passed"], made.summary["fixtures"])

    def test_the_fourth_wrong_pin(self):
        made = self.generate(*PIN)
        self.assertEqual(
            {name: ([call["OP"] for call in calls_of(one)].count("N"), one["expect"]["RES"])
             for name, one in made.sides("threshold", "WRONG > 3").items()},
            {"below": (2, "NO"), "at": (3, "NO"), "above": (4, "LOCK")})
        self.assert_all_covered_and_confirmed(made)
        self.run_against(program(*PIN), 0)
        for rewrite in (program(*PIN).replace("> 3", "> 2"), program(*PIN).replace("> 3", "> 4"),
                        program(*PIN, attribute="INITIAL")):
            self.run_against(rewrite, 1)

    def test_sequences_survive_generating_again(self):
        made = self.generate(*PIN)
        self.cobeq("generate", "P.cbl")
        self.assertEqual(self.read_json("fixtures/P.fixtures.json"), made.suite)
        self.assertEqual(self.read_json("rules/P.rules.json"), made.inventory)
        self.write("P.cbl", program(PIN[0] + " 01 SPARE PIC X.", PIN[1]))
        self.cobeq("generate", "P.cbl", "--jobs", 2)
        self.assertEqual({one["id"]: one["given"]
                          for one in self.read_json("fixtures/P.fixtures.json")["fixtures"]},
                         {name: one["given"] for name, one in made.fixtures.items()})

    def test_a_total_that_one_kind_of_call_raises_and_another_tests(self):
        made = self.generate("01 TOTAL PIC S9(7)V99 COMP-3 VALUE 0.",
                             """IF OP = 'D' AND AMT <= 700 ADD AMT TO TOTAL END-IF
                                IF OP = 'Q' AND TOTAL > 25000 MOVE 'OVER' TO RES END-IF""")
        self.assertEqual(
            {name: sum(call["AMT"] for call in calls_of(one)
                       if call["OP"] == "D" and call["AMT"] <= 700)
             for name, one in made.sides("threshold", "TOTAL > 25000").items()},
            {"below": 24999, "at": 25000, "above": 25001})
        self.assert_all_covered_and_confirmed(made)

    def test_a_counter_that_is_tested_by_value_by_remainder_or_in_a_callee(self):
        for test, count, nested in (("ADD 1 TO N IF N = 100", 100, ""),
                                    ("ADD 1 TO N IF FUNCTION MOD(N, 250) = 0", 250, ""),
                                    ("CALL 'TICK' USING GOT IF GOT = 12", 12, TICK)):
            with self.subTest(test):
                made = self.generate("01 N PIC 9(9) COMP VALUE 0. 01 GOT PIC 99.",
                                     test + " MOVE 'HIT' TO RES END-IF", nested)
                self.assertEqual(min(len(calls_of(one)) for one in made.fixtures.values()
                                     if one["expect"]["RES"] == "HIT"), count)
                self.assert_all_covered_and_confirmed(made)

    def test_state_that_takes_several_kinds_of_call(self):
        for working, procedure in (
                ("01 S PIC X VALUE 'A'.",
                 """EVALUATE S ALSO OP WHEN 'A' ALSO '1' MOVE 'B' TO S
                    WHEN 'B' ALSO '2' MOVE 'C' TO S WHEN 'C' ALSO '3' MOVE 'HIT' TO RES
                    END-EVALUATE"""),
                ("01 KEPT PIC X(4) VALUE SPACES.",
                 "IF OP = 'S' MOVE TAG TO KEPT ELSE IF KEPT = 'GOLD' MOVE 'HIT' TO RES."),
                ("01 N PIC 99 VALUE 0. 01 I PIC 99. 01 T. 05 K PIC X(4) OCCURS 20 VALUE SPACES.",
                 """PERFORM VARYING I FROM 1 BY 1 UNTIL I > N IF K(I) = TAG GOBACK END-IF
                    END-PERFORM
                    IF N = 20 MOVE 'FULL' TO RES ELSE ADD 1 TO N MOVE TAG TO K(N) END-IF"""),
                ("01 N PIC 9 VALUE 0.",
                 "EXEC CICS SYNCPOINT END-EXEC ADD 1 TO N IF N > 2 MOVE 'HIT' TO RES."),
                ("EXEC SQL INCLUDE SQLCA END-EXEC. 01 N PIC 9 VALUE 0. 01 V PIC S9(4) COMP.",
                 """EXEC SQL SELECT A INTO :V FROM T WHERE K = :TAG END-EXEC
                    IF SQLCODE = 100 ADD 1 TO N IF N > 2 MOVE 'HIT' TO RES.""")):
            with self.subTest(procedure):
                self.assert_all_covered_and_confirmed(self.generate(working, procedure))

    def test_a_file_that_gives_a_record_to_each_call(self):
        text = program("01 N PIC 99 VALUE 0.",
                       """IF OP = 'O' OPEN INPUT F GOBACK END-IF
                          READ F AT END GOBACK END-READ
                          ADD 1 TO N IF N > 3 MOVE 'HIT' TO RES END-IF""")
        self.write("P.cbl", text.replace("DATA DIVISION.", """ENVIRONMENT DIVISION.
            INPUT-OUTPUT SECTION. FILE-CONTROL. SELECT F ASSIGN TO FIN.
            DATA DIVISION. FILE SECTION. FD F. 01 R PIC X(5)."""))
        summary = self.summary("generate", "P.cbl")
        self.assertEqual(summary["covered"], summary["rules"])
        self.assertEqual(self.summary("confirm", ".")["passed"], summary["fixtures"])

    def test_a_lock_that_only_the_next_call_shows(self):
        parts = ("01 N PIC 9 VALUE 0. 01 LOCKED PIC X VALUE 'N'.",
                 """IF LOCKED = 'Y' MOVE 'LOCK' TO RES GOBACK END-IF
                    IF OP = 'N' ADD 1 TO N IF N >= 3 MOVE 'Y' TO LOCKED END-IF END-IF""")
        self.generate(*parts)
        for limit in (">= 2", ">= 4"):
            self.run_against(program(*parts).replace(">= 3", limit), 1)

    def test_a_rule_beyond_the_limit_of_calls_says_so(self):
        made = self.generate("01 N PIC 9(9) VALUE 0.",
                             "ADD 1 TO N IF N = 50000 MOVE 'HIT' TO RES END-IF")
        rule = made.rule("N = 50000")
        self.assertEqual(
            (rule["status"], rule["reason"]),
            ("unreached", "it appears to take about 50000 calls, and a fixture has at most 2000"))

    def test_a_program_that_starts_afresh_keeps_its_proof(self):
        made = self.generate(*PIN, attribute="INITIAL")
        self.assertEqual(made.rule("WRONG > 3")["status"], "unreachable")
        self.assertEqual({len(calls_of(one)) for one in made.fixtures.values()}, {1})

    def test_a_mutant_that_a_later_call_shows_is_caught(self):
        self.generate("01 LAST-AMT PIC 9(4) VALUE 0.", "MOVE LAST-AMT TO RES MOVE AMT TO LAST-AMT")
        summary = self.summary("mutate", ".")
        # MOVE 'NO' can be left out or changed, since the next statement overwrites it.
        self.assertEqual((summary["equivalent"], summary["missed"]), (2, 0))

    def test_a_property_that_a_later_call_breaks(self):
        self.write("P.cbl", program(*PIN))
        self.write("cobeq.toml", '[[decision]]\nname = "P"\nsource = "P.cbl"\n'
                                 "properties = [\"RES NOT = 'LOCK'\"]")
        self.cobeq("generate")
        [broken] = [one for one in self.read_json("rules/P.rules.json")["findings"]
                    if one["kind"].endswith("property")]
        self.assertEqual(broken["kind"], "broken property")
        self.assertEqual([call["OP"] for call in calls_of(broken)].count("N"), 4)

    def test_text_in_a_number_is_no_reason_for_a_proof_or_an_internal_error(self):
        for dialect in ("ibm", "gnucobol"):
            made = self.generate(
                "01 G. 05 N PIC 9(4).",
                """MOVE TAG TO G IF N > 9999 MOVE 'HIT' TO RES END-IF
                   IF AMT > 9999 MOVE 'BIG' TO RES END-IF""", options=("--dialect", dialect))
            self.assertEqual(made.findings("internal error"), [])
            self.assertEqual(made.rule("N > 9999")["status"], "covered")
            proved = made.rule("AMT > 9999")
            self.assertEqual((proved["status"], proved["validData"]), ("unreachable", True))

    def test_a_rule_that_an_own_input_fires_is_not_unreachable(self):
        self.write("own.jsonl", '{"AMT": {"hex": "FAFAFAFA"}}\n')
        made = self.generate("", "IF AMT > 9999 MOVE 'BIG' TO RES END-IF",
                             options=("--add", "own.jsonl"))
        rule = made.rule("AMT > 9999")
        self.assertEqual((rule["status"], rule["fixtures"][0]), ("covered", "own-1"))
        self.assertEqual(made.findings("internal error"), [])

    def test_rules_behind_another_entry_are_unreached(self):
        for effort in (0, 1):
            made = self.generate(
                "", "GOBACK. ENTRY 'OTHER' USING L. IF AMT > 0 MOVE 'HIT' TO RES END-IF",
                options=("--effort", effort))
            self.assertEqual({(rule["status"], rule["reason"][:18])
                              for rule in made.inventory["rules"]},
                             {("unreached", "only another ENTRY")})


if __name__ == "__main__":
    unittest.main()
