"""Where the source has moved, `generate` names what changed, and tests it or says why not."""
from small_programs import INVENTORY, SUITE, SmallProgramTest, program

FIELDS = ("BAL PIC 9(5)", "PLAN PIC X", "FEE PIC 99")
LOGIC = ("MOVE 0 TO FEE", "SET IX TO 1", "SEARCH ROW-1", "WHEN CODE-1(IX) = PLAN",
         "MOVE RATE(IX) TO FEE END-SEARCH", "IF BAL < LEAST ADD 12 TO FEE END-IF")


def working(*rows, least=1500):
    return (f"01 LEAST PIC 9(5) VALUE {least}.", "01 RATES.",
            *(f"   05 FILLER PIC X(3) VALUE '{row}'." for row in rows), "01 T REDEFINES RATES.",
            f"   05 ROW-1 OCCURS {len(rows)} INDEXED BY IX.", "      10 CODE-1 PIC X.",
            "      10 RATE PIC 99.")


class MovedSourceTest(SmallProgramTest):
    def setUp(self):
        super().setUp()
        self.generate(FIELDS, LOGIC, working("A10", "C30"))

    def move(self, logic=LOGIC, data=working("A10", "C30")):
        self.write("P.cbl", program(FIELDS, logic, data))

    def again(self, *options, status=0):
        return self.cobeq("generate", "--out", "out", "--dialect", "gnucobol", *options,
                          status=status).stdout

    def changes(self, *options, status=0):
        return self.summary("generate", "--out", "out", "--dialect", "gnucobol", *options,
                            status=status)["sourceChanges"]

    def fees(self, key, value):
        return {one["expect"]["FEE"] for one in self.read_json(SUITE)["fixtures"]
                if one["given"][key] == value}

    def test_a_constant_is_named_and_no_rule_is_blamed(self):
        self.move(data=working("A10", "C30", least=1400))
        for options in (["--check"], []):
            said = self.again(*options, status=1)
            self.assertIn("LEAST, P.cbl:5\n      - 1500\n      + 1400\n", said)
            self.assertNotIn(", when ", said)
        self.assertEqual(self.changes("--update"), [
            {"decision": "P", "kind": "constant", "subject": "LEAST", "old": "1500", "new": "1400",
             "place": "P.cbl:5"}])
        self.assertEqual(self.changes("--check"), [])

    def test_a_new_special_case_is_named_and_gets_a_fixture(self):
        self.move((*LOGIC, "IF BAL = 77123 MOVE 99 TO FEE END-IF"))
        self.assertIn("(new rule R5)\n      + IF BAL = 77123\n      + MOVE 99 TO FEE\n",
                      self.again("--check", status=1))
        self.assertNotIn("untested", self.again())
        self.assertEqual(self.fees("BAL", 77123), {99})

    def test_a_new_row_is_named_and_gets_a_fixture(self):
        self.move(data=working("A10", "%20", "C30"))
        [row] = [one for one in self.changes() if one["kind"] == "row"]
        self.assertEqual((row["new"], row["place"]), ("CODE-1 '%', RATE 20", "P.cbl:8"))
        self.assertNotIn("untested", row)
        self.assertTrue(self.fees("PLAN", "%") & {20, 32})

    def test_what_no_fixture_can_test_is_said(self):
        self.move((*LOGIC, "IF BAL > 99999 MOVE 1 TO FEE END-IF"), working("A10", "C30", "A50"))
        said = self.again()
        self.assertRegex(said, r"untested change: R5, P.cbl:\d+: the rule is unreachable")
        self.assertIn("untested change: ROW-1(3), CODE-1 'A', P.cbl:9: no fixture uses", said)

    def test_a_renaming_is_no_change(self):
        self.write("P.cbl", (self.folder / "P.cbl").read_text().replace("LEAST", "FLOOR"))
        self.assertEqual([(one["kind"], one["old"], one["new"]) for one in self.changes()],
                         [("renaming", "LEAST", "FLOOR")])

    def test_an_inventory_without_an_outline_still_has_rules_and_constants(self):
        self.change_inventory(lambda inventory: inventory.pop("outline"))
        self.again("--check")
        self.move([line.replace("12", "13") for line in LOGIC], working("A10", "C30", least=1400))
        self.assertEqual([(one["old"], one["new"]) for one in self.changes("--update")], [
            ("1500", "1400"),
            ("when BAL < LEAST: ADD 12 TO FEE", "when BAL < LEAST: ADD 13 TO FEE")])
        self.assertIn("outline", self.read_json(INVENTORY))
