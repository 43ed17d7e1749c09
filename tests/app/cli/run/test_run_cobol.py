"""`cobeq run --cobol`: another version of the COBOL as the target."""
from confirm.test_confirm import SUITE, ConfirmCase, fixture, program
from confirm.test_confirm_effects import POSTED, paths, posting, priced, pricing, quote

RESULTS = "out/results/SAMPLE.run.json"
THIRDS = program("COMPUTE AMOUNT ROUNDED = AMOUNT / 3\nGOBACK.")
THIRD = fixture({"AMOUNT": "2.00", "LABEL-1": "KEPT"}, {"AMOUNT": "0.67"})


class RunCobolTest(ConfirmCase):
    def run_version(self, text, status=0):
        self.write("new/SAMPLE.cbl", text)
        self.output = self.cobeq("run", "out", "--cobol", "new/SAMPLE.cbl", status=status)
        return self.read_json(RESULTS)["results"] if status != 2 else None

    def test_inputs_go_by_key_into_the_layout_of_the_target(self):
        self.suite(THIRD)
        moved = THIRDS.replace("S9(3)V99 COMP-3", "S9(7)V99").replace("PIC 9.", "PIC 9(5).")
        self.assert_statuses(self.run_version(moved.replace("SAMPLE", "NEWNAME")), "passed")
        self.assertRegex(self.read_json(RESULTS)["target"],
                         r"^new/SAMPLE.cbl \(source hash [0-9a-f]{64}\) under GnuCOBOL")

    def test_a_target_that_differs_lacks_a_key_or_does_not_build(self):
        self.suite(THIRD)
        [result] = self.run_version(THIRDS.replace("ROUNDED", "").replace(
            "GOBACK", "MOVE 4 TO KIND GOBACK"), status=1)
        self.assertEqual(paths(result), ["AMOUNT", "KIND"])
        [result] = self.run_version(THIRDS.replace("LABEL-1", "LABEL-2"), status=1)
        self.assertIn("LABEL-1", result["cause"])
        self.run_version(THIRDS.replace("/ 3", "/ NOTHING"), status=2)
        self.assertIn("new/SAMPLE.cbl:", self.output.stderr)

    def test_copybooks_beside_the_target_come_first(self):
        self.write("DIVISOR.cpy", "       01  DIVISOR PIC 9 VALUE 3.\n")
        text = program("COMPUTE AMOUNT ROUNDED = AMOUNT / DIVISOR\nGOBACK.", data="COPY DIVISOR.")
        self.suite(THIRD)
        self.assert_statuses(self.run_version(text), "passed")
        self.write("new/DIVISOR.cpy", "       01  DIVISOR PIC 9 VALUE 4.\n")
        self.assertEqual(self.summary("run", "out", "--cobol", "new", status=1)["failed"], 1)

    def test_records_go_by_key_and_a_new_request_differs(self):
        self.suite(POSTED)
        wider = posting().replace("AC-NO PIC XX", "AC-NO PIC X(5)")
        self.assert_statuses(self.run_version(wider), "passed")
        [result] = self.run_version(posting().replace("AT END GOBACK", "AT END CALL 'LOG' GOBACK"),
                                    status=1)
        self.assertEqual(paths(result), ["$calls"])

    def test_another_sql_text_fails_the_fixtures_that_issue_it(self):
        self.write("SAMPLE.cbl", pricing())
        self.cobeq("generate", "SAMPLE.cbl", "--out", "out")
        suite = self.read_json(SUITE)
        # As in a suite whose SQL is requests and replies.
        del suite["origin"]["keepsState"], suite["tables"]
        suite["fixtures"] = [{"id": "F1", **priced({"PRICE": "1.25"}, quote("2.50"))}]
        self.write(SUITE, suite)
        self.assert_statuses(self.run_version(pricing("=\n     :ITEM-NO")), "passed")
        [result] = self.run_version(pricing("= :ITEM-NO AND KIND = 'A'"), status=1)
        self.assertIn("KIND = 'A'", result["cause"])

    def test_what_depends_on_the_platform_is_held_to_gnucobol_and_skipped(self):
        sensitive = fixture(THIRD["given"], {"AMOUNT": "0.60"}, platform={
            "reasons": ["precision"], "dialect": "gnucobol", "expect": THIRD["expect"]})
        self.suite(THIRD, sensitive, dialect="ibm")
        self.assert_statuses(self.run_version(THIRDS), "passed", "skipped")
        self.assert_statuses(self.run_version(THIRDS.replace("/ 3", "/ 4"), status=1),
                             "failed", "failed")

    def test_a_normalisation_may_name_its_field_by_an_alias(self):
        self.write("SAMPLE.cbl", THIRDS)
        self.write("cobeq.toml", """
            [[decision]]
            name = "SAMPLE"
            source = "SAMPLE.cbl"
            aliases = {AMOUNT = "total"}
            normalise = [{kind = "tolerance", fields = ["total"], within = 0.01, reason = "cents"}]
            """)
        self.cobeq("generate", "--out", "out", "--dialect", "gnucobol")
        self.run_version(THIRDS.replace("ROUNDED", ""))
        self.run_version(THIRDS.replace("/ 3", "/ 4"), status=1)
