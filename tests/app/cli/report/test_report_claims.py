"""What the report and `run` claim follows from the results, and names what was left out."""
from deciding import WHO
from small_programs import FEE_FIELDS, MODEL, SUITE, SmallProgramTest, cobol, program

AGREEMENT = "shows agreement"
NOTHING = "Nothing. Every rule was tested."
GATES = ("--min-rule-coverage", "100", "--min-boundary-coverage", "100")


class ClaimsTest(SmallProgramTest):
    def state(self, status=0):
        conclusion = self.summary("report", "out", status=status)["conclusion"]
        state = conclusion["state"]
        page = self.first_page(status)
        self.assertEqual([AGREEMENT in page, "**This report supports sign-off" in page,
                          "does not support sign-off" not in page, conclusion["supportsSignOff"]],
                         [state.startswith("agrees")] * 4)
        return state

    def rules(self):
        return self.summary("report", "out")["decisions"][0]["rules"]


class ConclusionTest(ClaimsTest):
    def test_it_follows_each_state_of_the_evidence(self):
        self.generate()
        self.assertEqual(self.state(), "not run")
        self.cobeq("run", "out", "--command", self.target('{"FEE": 12}'), status=1)
        self.assertEqual(self.state(1), "different")
        first = self.read_json(SUITE)["fixtures"][0]["id"]
        self.cobeq("run", "out", "--command", MODEL, "--fixture", first)
        self.assertEqual(self.state(), "incomplete")
        self.assertNotIn("failed no fixture", self.first_page())
        self.cobeq("run", "out", "--command", MODEL)
        self.assertEqual(self.state(), "unconfirmed")
        self.prove()
        self.assertEqual(self.state(), "agrees")
        self.assertIn(NOTHING, self.first_page())
        self.write("in.jsonl", '{"BAL": 10}')
        self.cobeq("replay", "out", "--inputs", "in.jsonl", "--command",
                   self.target('{"FEE": 11}'), status=1)
        self.assertEqual(self.state(1), "different")
        self.write("in.jsonl", '{"BAL": 10}\n{"BAL": 11}')
        self.write("short.jsonl", '{"FEE": 12}')
        self.cobeq("replay", "out", "--inputs", "in.jsonl", "--results", "short.jsonl", status=2)
        self.assertEqual(self.state(1), "agrees with gaps")
        (self.folder / "out/results/P.replay.parallel.json").unlink()
        self.write("P.cbl", program(FEE_FIELDS, ["MOVE 1 TO FEE"]))
        self.assertEqual(self.state(), "stale")

    def test_a_first_look_and_unreached_rules_are_no_agreement(self):
        self.generate(more=("--effort", "0"))
        self.prove()
        self.assertEqual(self.state(), "unproven")
        self.assertNotIn(NOTHING, self.first_page())
        self.generate(logic=["IF BAL = 0 MOVE 1 TO FEE ELSE",
                             "XML PARSE BAL PROCESSING PROCEDURE X", "END-IF GOBACK.", "X."],
                      more=("--update", "--fresh"))
        self.assertIn("the fixtures cover 1 of 2 rules; 1 unreached", self.prove().stdout)
        self.assertEqual(self.state(), "unproven")
        summary = self.summary("run", "out", "--cobol", "P.cbl")
        self.assertEqual([summary[key] for key in ("rules", "covered", "unreached")], [2, 1, 1])


class GapsTest(ClaimsTest):
    def test_a_paragraph_is_not_the_program(self):
        self.generate(logic=["PERFORM CHARGE GOBACK.", "CHARGE.", "COMPUTE FEE = BAL / 9999.",
                             "DONE."], toml='paragraph = "CHARGE"')
        self.prove()
        self.assertIn("its paragraph CHARGE. The rest was not.", self.first_page())
        self.assertNotIn(NOTHING, self.first_page())

    def test_removed_fields_and_the_rules_that_set_them(self):
        self.generate(
            ["KIND PIC X", "BONUS PIC 9", "BAND PIC X", "PAY PIC 9(3)"],
            ["MOVE '-' TO BAND MOVE 0 TO W", "EVALUATE KIND",
             "WHEN 'A' MOVE 'A' TO BAND MOVE 10 TO W", "WHEN 'B' MOVE 20 TO W",
             "WHEN 'C' PERFORM MORE", "WHEN OTHER MOVE 'O' TO BAND", "END-EVALUATE",
             "MOVE W TO PAY GOBACK.", "MORE.", "MOVE BONUS TO W.", "DONE."], ["01  W PIC 9(3)."],
            'outputs = { remove = ["PAY"] }\ninputs = { remove = ["BONUS"] }')
        self.prove()

        def forget(inventory):
            for members in (inventory, *inventory["rules"]):
                for key in ("removedInputs", "removedOutputs", "setsRemoved", "setsOnlyRemoved"):
                    members.pop(key, None)

        for is_recorded in (True, False):
            with self.subTest(is_recorded=is_recorded):
                found = [(rule["verdict"], [gap["kind"] for gap in rule.get("gaps", [])])
                         for rule in self.rules()]
                self.assertEqual(found, [("equal", ["removed output"]), ("unobserved", []),
                                         ("unobserved", []), ("equal", [])])
                self.assertRegex(self.first_page(), "removes outputs.*: PAY")
                self.assertRegex(self.first_page(), "removes inputs.*: BONUS")
                self.change_inventory(forget)

    def test_a_program_that_is_taken_for_a_main_program(self):
        self.generate()
        self.prove()
        finding = {"kind": "main program", "text": "P is taken for a main program"}
        self.change_inventory(lambda one: one.setdefault("findings", []).append(finding))
        self.assertIn("P is taken for a main program.", self.first_page())

    def test_an_unreached_side_and_an_unconfirmed_fixture(self):
        self.generate()
        self.prove()

        def lose_side(inventory):
            [threshold] = [one for one in inventory["boundaries"] if one["kind"] == "threshold"]
            threshold["sides"][0] = {"name": "at", "status": "unreached", "shows": False}

        self.change_inventory(lose_side)
        self.assertEqual(self.state(), "agrees with gaps")
        self.assertRegex(self.first_page(),
                         r"equal with a gap.*side of a boundary.*than 1500 \(R1\)")
        self.assertNotIn(NOTHING, self.first_page())
        self.assertIn("gap: no fixture", self.cobeq("report", "out", "--format", "csv").stdout)
        self.assertIn("1 with a gap", self.cobeq("sign-off", "out", *WHO).stderr)
        self.write("own.jsonl", '{"BAL": 77777}')
        self.cobeq("generate", "--out", "out", "--dialect", "gnucobol", "--add", "own.jsonl")
        self.cobeq("run", "out", "--command", MODEL)
        self.assertEqual([gap["kind"] for gap in self.rules()[1]["gaps"]], ["confirmation"])


class ProofsTest(ClaimsTest):
    def setUp(self):
        super().setUp()
        self.generate(logic=["MOVE 5 TO W", "IF W > 7 MOVE 1 TO FEE ELSE MOVE BAL TO FEE END-IF"],
                      working=["01  W PIC 9."])
        self.prove()

    def give_proviso(self, proviso, **more):
        def change(inventory):
            inventory["rules"][0].pop("because", None)  # As in a file of the first release.
            inventory["rules"][0].update(reason=f"it never holds{proviso}", **more)

        self.change_inventory(change)

    def test_each_output_says_for_valid_data(self):
        self.assertNotIn("valid d", self.cobeq("report", "out").stdout)
        for proviso, more in ((" (provided that numbers hold valid digits)", {}),
                              ("", {"validData": True})):
            self.give_proviso(proviso, **more)
            self.assertTrue(self.rules()[0]["validData"])
            for text in (self.first_page(), self.cobeq("report", "out", "--format", "csv").stdout,
                         self.cobeq("report", "out", "-o", "r.html").stdout,
                         self.cobeq("run", "out", "--command", MODEL, *GATES).stdout):
                self.assertIn("for valid data", text)
                self.assertNotIn("no input can make it apply", text)

    def test_a_proof_for_a_first_call_is_none(self):
        self.cobeq("run", "out", "--command", MODEL, *GATES)
        self.give_proviso(" (on a first call; state kept between calls is not considered)")
        self.assertEqual([rule["verdict"] for rule in self.rules()], ["untested", "equal"])
        self.assertNotIn("never fire", self.cobeq("report", "out", "--format", "json").stdout)
        done = self.cobeq("run", "out", "--command", MODEL, *GATES, status=1)
        self.assertIn("generate the suite again", done.stdout)
        self.cobeq("verify", "out")

    def test_a_rule_that_a_fixture_fires_is_not_unreachable(self):
        self.change_inventory(
            lambda inventory: inventory["rules"][1].update(status="unreachable", fixtures=[]))
        self.assertEqual(self.rules()[1]["verdict"], "untested")
        self.cobeq("run", "out", "--command", MODEL, *GATES, status=1)


class FoundAnewTest(ClaimsTest):
    RATE = cobol("01  RATE PIC 99 VALUE 12.")

    def setUp(self):
        super().setUp()
        self.write("lib/RATE.cpy", self.RATE)
        self.generate(logic=["IF BAL < 1500 MOVE RATE TO FEE", "ELSE CALL 'WAIVE' USING L END-IF"],
                      working=["COPY RATE.", "COPY LOST."], toml='copybooks = ["lib"]')
        self.right = self.target(
            f"next(one['expect'] for one in json.load(open({SUITE!r}))['fixtures'] "
            "if one['given'] == g)")
        self.run_gated()
        self.cobeq("sign-off", "out", *WHO)

    def run_gated(self, status=0):
        return self.cobeq("run", "out", "--command", self.right, *GATES[:2], status=status)

    def assert_stale(self, name):
        self.assertIn(name, self.run_gated(1).stderr)
        self.assertEqual(self.state(), "stale")
        self.assertIn("not signed off", self.first_page())
        self.cobeq("verify", "out", status=1)
        self.cobeq("sign-off", "out", *WHO, status=2)
        self.assertIn(name, self.cobeq("export", "out", "--to", "pytest", "-o", "tests").stderr)

    def test_a_file_that_would_now_be_read(self):
        other = self.RATE.replace("12", "15")
        for name, text in (("RATE.cpy", other), ("lib/RATE", other), ("rate.cbl", other),
                           ("RATE.cpy", cobol("COPY RATE.")),
                           ("lib/LOST.cpy", cobol("01  FOUND PIC X.")),
                           ("lib/WAIVE.cbl", program(FEE_FIELDS, ["MOVE 1 TO FEE"], name="WAIVE"))):
            with self.subTest(name):
                path = self.write(name, text)
                self.assert_stale(path.name)
                path.unlink()

    def test_a_folder_that_the_configuration_now_puts_first(self):
        self.write("new/RATE.cpy", self.RATE.replace("12", "15"))
        toml = (self.folder / "cobeq.toml").read_text()
        self.write("cobeq.toml", toml.replace('["lib"]', '["new", "lib"]'))
        self.assert_stale("RATE.cpy")

    def test_the_same_text_elsewhere_or_a_file_found_later_changes_nothing(self):
        self.write("RATE.cpy", self.RATE)
        self.write("lib/RATE.inc", self.RATE.replace("12", "15"))
        self.write("OTHER.cpy", self.RATE)
        self.assertEqual(self.run_gated().stderr, "")
