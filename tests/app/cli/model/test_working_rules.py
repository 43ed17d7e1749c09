"""Where IBM's manuals leave a result open, the fixture names the rule that it rests on."""
from model.test_interface import InterfaceTest, program

CALLEE = "".join(f"       {line}\n" for line in """END PROGRAM P.
IDENTIFICATION DIVISION. PROGRAM-ID. COUNTER.
DATA DIVISION. WORKING-STORAGE SECTION. 01 C PIC 9 VALUE 0.
LINKAGE SECTION. 01 OUT-N PIC S9(3)V99.
PROCEDURE DIVISION USING OUT-N. ADD 1 TO C MOVE C TO OUT-N GOBACK.
END PROGRAM COUNTER.""".splitlines())
TWO_CALLS = "CALL 'COUNTER' USING R CANCEL 'COUNTER'\n    CALL 'COUNTER' USING R"


class WorkingRules(InterfaceTest):
    def own(self, working, procedure, given, before="", after=""):
        source = program(working, "01 LK.\n   05 N PIC S9(4) COMP-3.\n   05 R PIC S9(3)V99.",
                         f"    {procedure}\n    GOBACK.")
        self.write("P.cbl", before + source + after)
        out = f"out{len(list(self.folder.iterdir()))}"
        self.cobeq("generate", "P.cbl", "--decision", "P", "--out", out, "--effort", "0",
                   "--add", self.write("own.jsonl", f"{given}\n"))
        fixtures = self.read_json(f"{out}/fixtures/P.fixtures.json")["fixtures"]
        fixture = next(one for one in fixtures if one.get("own"))
        return fixture["expect"], " ".join(fixture.get("restsOn", []))

    def test_the_spare_half_byte_of_a_packed_item(self):
        expect, rule = self.own("", "COMPUTE R = N", '{"N": {"hex": "10012C"}}')
        self.assertEqual(expect["R"], "12.00")
        self.assertIn("invalid digits", rule)

    def test_the_abend_code_of_a_zero_divisor(self):
        expect, rule = self.own("", "COMPUTE R = 1 / N", '{"N": 0}')
        self.assertEqual(expect["$abend"], "S0CB")
        self.assertIn("instructions that the compiler chooses", rule)

    def test_cancellation_in_floating_point(self):
        procedure = "COMPUTE F = 1.0E15 + N / 100\n    COMPUTE R = F - 1.0E15"
        self.assertIn("floating-point", self.own("01 F COMP-2.", procedure, '{"N": 33}')[1])

    def test_floating_point_that_is_exact_rests_on_nothing(self):
        expect, rule = self.own("01 F COMP-2.", "COMPUTE F = N / 8 COMPUTE R = F", '{"N": 1}')
        self.assertEqual((expect["R"], rule), ("0.13", ""))

    def test_a_compound_divisor_in_a_condition(self):
        # 1 / (3 + .25) is 0.30 with two decimals, and 0 with none.
        procedure = "IF N / (3 + .25) > 0 MOVE 1 TO R ELSE MOVE 2 TO R END-IF"
        self.assertIn("leave open", self.own("", procedure, '{"N": 1}')[1])
        self.assertEqual(self.own("", procedure, '{"N": 4}')[1], "")

    def test_cancel_unless_an_option_says_how_the_callee_is_linked(self):
        expect, rule = self.own("", TWO_CALLS, "{}", after=CALLEE)
        self.assertEqual(expect["R"], "1.00")
        self.assertIn("only under DYNAM", rule)
        self.assertEqual(self.own("", TWO_CALLS, "{}", "       CBL DYNAM\n", CALLEE)[1], "")
