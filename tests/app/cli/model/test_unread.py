"""Nothing that a record or an answer holds may count as the same without being read."""
import json

from small_programs import FEE_FIELDS, FEE_LOGIC, MODEL, SUITE, SmallProgramTest, cobol
from support import CobeqTest
from traffic import groups_of

HEAD = ("01  R.", "    05 ID-NO PIC X(2).")


class ViewsTest(CobeqTest):
    def differing(self, layout, legacy, new, *more, record="", status=None):
        self.write("R.cpy", cobol(*layout))
        self.write("a.txt", f"01{legacy}\n")
        self.write("b.txt", f"01{new}\n")
        found = self.summary("reconcile", "a.txt", "b.txt", "--layout", "R.cpy" + record,
                             "--key", "ID-NO", *more, status=1 if status is None else status)
        return sorted(field for field, in groups_of(found, "field"))

    def test_bytes_that_only_a_view_names(self):
        for name, lines in {
            "AMT": ["05 H.", "10 CD PIC X.", "10 FILLER PIC X(3).", "05 D REDEFINES H.",
                    "10 FILLER PIC X.", "10 AMT PIC 9V99."],
            "THIRD": ["05 H.", "10 FILLER PIC X(4).", "05 A REDEFINES H PIC X.",
                      "05 THIRD REDEFINES H PIC X(4)."],
            "INNER": ["05 H.", "10 FILLER PIC X(4).", "05 D REDEFINES H.", "10 E.",
                      "15 FILLER PIC X(4).", "10 INNER REDEFINES E PIC 9(4)."],
            "V(2)": ["05 T OCCURS 2.", "10 H.", "15 FILLER PIC XX.", "10 V REDEFINES H PIC XX."],
            "B(4)": ["05 H.", "10 FILLER PIC X(4).", "05 B REDEFINES H PIC X OCCURS 4."],
        }.items():
            with self.subTest(name):
                layout = [*HEAD, *(f"    {line}" for line in lines)]
                self.assertEqual(self.differing(layout, "1234", "1235"), [name])
                self.assertEqual(self.differing(layout, "1234", "1234", status=0), [])

    def test_another_record_of_the_same_area(self):
        layout = [*HEAD, "    05 FILLER PIC X(4).", "01  S REDEFINES R.", "    05 FILLER PIC XX.",
                  "    05 AMT PIC 9(4)."]
        self.assertEqual(self.differing(layout, "1234", "1235", record=":R"), ["AMT"])
        layout[3] = "01  S."
        self.assertEqual(self.differing(layout, "1234", "1235", record=":R"), ["AMT"])

    def test_filler_that_a_condition_name_or_a_renames_names(self):
        layout = [*HEAD, "    05 FILLER PIC X.", "    88 IS-CLOSED VALUE 'C'.", "    05 A PIC X.",
                  "    05 FILLER PIC X.", "    05 B PIC X.", "66  BOTH-OF RENAMES A THRU B."]
        self.assertEqual(self.differing(layout, "CA-B", "OA-B"), ["FILLER(3:1)"])
        self.assertEqual(self.differing(layout, "CA-B", "CA+B"), ["BOTH-OF"])

    def test_an_equal_number_can_be_other_text(self):
        layout = [*HEAD, "    05 H.", "    10 N PIC S9(4).", "    05 D REDEFINES H.",
                  "    10 CD PIC X(4)."]
        self.assertEqual(self.differing(layout, "123D", "1234"), ["CD"])
        self.assertEqual(self.differing(layout, "1234", "1235"), ["N"])

    def test_a_view_is_ignored_only_if_it_lies_wholly_in_ignored_fields(self):
        layout = [*HEAD, "    05 T OCCURS 2.", "    10 H.", "    15 A PIC XX.", "    15 B PIC X.",
                  "    10 D REDEFINES H.", "    15 C PIC X OCCURS 3."]
        self.assertEqual(self.differing(layout, "111222", "111232", "--ignore", "A(2)"),
                         ["C(2, 2)"])
        self.differing(layout, "111222", "111233", "--ignore", "A(2),B(2)", status=0)
        self.differing(layout, "111222", "121233", "--ignore", "A(2),B(2)")

    def test_the_parts_of_an_ignored_field_are_ignored(self):
        layout = [*HEAD, "    05 AT-TIME PIC 9(4).", "    05 FILLER REDEFINES AT-TIME.",
                  "    10 HH PIC 99.", "    10 MM PIC 99.",
                  "    05 AS-TEXT REDEFINES AT-TIME PIC X(4)."]
        self.assertEqual(self.differing(layout, "1234", "1235"), ["AT-TIME"])
        self.differing(layout, "1234", "1235", "--ignore", "AT-TIME", status=0)

    def test_an_export_needs_each_field_that_adds_bytes(self):
        self.write("R.cpy", cobol(*HEAD, "    05 H.", "    10 CD PIC X.", "    10 FILLER PIC X(3).",
                                  "    05 D REDEFINES H.", "    10 C2 PIC X.", "    10 N PIC 999."))
        self.write("a.txt", "01A123\n")
        for export, status in (("ID-NO,CD\n01,A", 2), ("ID-NO,CD,N\n01,A,124", 1),
                               ("ID-NO,CD,N\n01,A,123", 0)):
            self.write("b.csv", export)
            self.cobeq("reconcile", "a.txt", "b.csv", "--layout", "R.cpy", "--key", "ID-NO",
                       status=status)

    def test_a_packed_view_of_text_is_the_same_in_another_code_page(self):
        self.write("R.cpy", cobol(*HEAD, "    05 H.", "    10 FILLER PIC X(2).",
                                  "    05 N REDEFINES H PIC S9(3) COMP-3."))
        self.write("a.dat", b"\xf0\xf1\x40\x40\xf0\xf2\x12\x3c")
        for amount, status in ((b"\x12\x3c", 0), (b"\x12\x4c", 1)):
            self.write("b.dat", b"01  02" + amount)
            self.cobeq("reconcile", "a.dat", "b.dat", "--layout", "R.cpy", "--key", "ID-NO",
                       "--new-format", "fixed:ascii", status=status)

    def reconciled(self, views, legacy, new, status, code="ascii"):
        """With each of the two views as the first."""
        self.write("a.dat", "01".encode("cp037") + legacy)
        self.write("b.dat", "01".encode("cp037" if code == "ebcdic" else code) + new)
        for first, second in (views, views[::-1]):
            with self.subTest((first, legacy, new)):
                self.write("R.cpy", cobol(*HEAD, "05 H.", *first, "05 D REDEFINES H.", *second))
                self.cobeq("reconcile", "a.dat", "b.dat", "--layout", "R.cpy", "--key", "ID-NO",
                           "--new-format", f"fixed:{code}", status=status)

    def test_a_number_that_was_translated_as_text_differs(self):
        for usage, amounts in (("S9(7) COMP-3", ("4040404c", "0012345c", "0000019f")),
                               ("S9(9) COMP", ("00004040", "fff1f2f3"))):
            views = (["10 NM PIC X(6)."], [f"10 AMT PIC {usage}.", "10 FILLER PIC XX."])
            for amount in map(bytes.fromhex, amounts):
                legacy = amount + "AB".encode("cp037")
                self.reconciled(views, legacy, legacy.decode("cp037").encode("latin-1"), 1)
                self.reconciled(views, legacy, amount + b"AB", 0)
                self.reconciled(views, legacy, amount + b"AC", 1)

    def test_text_is_text_though_it_can_be_read_as_a_number(self):
        legacy = "PAUL".encode("cp037")
        for usage in ("S9(7) COMP-3", "S9(9) COMP", "S9(9) COMP-5"):
            views = (["10 NM PIC X(4)."], [f"10 AMT PIC {usage}."])
            for new, status in ((b"PAUL", 0), (b"SAUL", 1), (legacy, 1)):
                self.reconciled(views, legacy, new, status)

    def test_another_sign_of_a_packed_number_is_no_other_text(self):
        views = (["10 NM PIC X(5)."], ["10 AMT PIC S9(7) COMP-3.", "10 N PIC 9."])
        for legacy, new, status in (
                ("0001000cf1", "0001000ff1", 0), ("0001000cf1", "0001000df1", 1),
                ("0001000cf1", "0001000ff2", 1), ("4040406cf1", "4040406ff1", 1)):
            self.reconciled(views, bytes.fromhex(legacy), bytes.fromhex(new), status, "ebcdic")

    def test_a_further_member_inside_a_field(self):
        self.write("a.jsonl", '{"id": 1, "fees": {"atm": 1}}')
        self.write("b.jsonl", '{"id": 1, "fees": {"atm": 1, "wire": 25}}')
        self.cobeq("reconcile", "a.jsonl", "b.jsonl", "--key", "id", status=1)


class KeptOutputTest(SmallProgramTest):
    def test_its_plain_name_is_the_answer_unless_that_has_another(self):
        self.generate(logic=["IF BAL < 1500 MOVE 12 TO FEE END-IF"])
        self.write("L.cpy", cobol("01  L.", *(f"    05 {field}." for field in FEE_FIELDS)))
        for name, content, status, sent, *more in (
                ("a.csv", "BAL\n10", 0, 0), ("a.csv", "BAL,FEE\n10,12", 0, 0),
                ("a.csv", "BAL,FEE\n10,99", 1, 0), ("a.csv", "BAL,FEE,expect.FEE\n2000,7,7", 0, 7),
                ("a.csv", "BAL,OWED\n10,99", 1, 0, "--map", "OWED=FEE"),
                ("a.jsonl", '{"id": 1, "BAL": 10}', 0, 0),
                ("a.jsonl", '{"given": {"BAL": 2000, "FEE": 7}}', 0, 7),
                ("a.txt", "0200007", 0, 7, "--layout", "L.cpy"),
                ("a.txt", "00010  ", 0, 0, "--layout", "L.cpy")):
            with self.subTest(content):
                self.write(name, content)
                self.cobeq("replay", "out", "--inputs", name, "--command", f"tee seen | {MODEL}",
                           *more, status=status)
                self.assertEqual(self.read_json("seen")["FEE"], sent)


class ReplayTest(SmallProgramTest):
    def setUp(self):
        super().setUp()
        self.generate([*FEE_FIELDS, "TIER PIC X", "L-BAND PIC X"],
                      [*FEE_LOGIC, "MOVE TIER TO L-BAND"])

    def replay(self, name, content, *more, status):
        self.write(name, content)
        target = () if "--results" in more or "--command" in more else ("--command", MODEL)
        return self.summary("replay", "out", "--inputs", name, *target, *more, status=status)

    def test_an_answer_under_another_name_is_refused(self):
        given = '"BAL": 10, "TIER": "A"'
        for name, content in (
                ("a.jsonl", '{"given": {%s}, "expect": {"CHARGE": 99}}' % given),
                ("a.jsonl", '{"given": {%s}, "expect": {"L-BAND": "A", "CHARGE": 99}}' % given),
                ("a.jsonl", '{"given": {%s}, "expect": {"FEE": 12, "L-BAND": "A", "$abnd": "U1"}}'
                 % given),
                ("a.jsonl", '{"given": {%s}, "response": {"FEE": 99}}' % given),
                ("a.jsonl", '{"given": {%s}, "outputs": [{"FEE": 99}]}' % given),
                ("a.jsonl", '{"given": {%s}, "expect": 99}' % given),
                ("a.jsonl", '{%s, "FEES": 99}' % given),
                *(("a.csv", f"BAL,TIER,{heading}\n10,A,99")
                  for heading in ("FEES", "expect.CHARGE", "legacyFee", "band", "$returncod"))):
            for more in ((), ("--allow-missing",)):
                with self.subTest((content, more)):
                    self.assertFalse(self.replay(name, content, *more, status=2).get("same"))
                    self.cobeq("triage", "out", status=1)

    def test_nothing_under_expect_goes_unread_though_each_output_is_recorded(self):
        for key, value in (("returnCode", 16), ("RETURN-CODE", 8), ("display", "FAILED"),
                           ("calls", "X"), ("abend", "S0C7"), ("ms", 3), ("BAL", 11)):
            record = {"given": {"BAL": 10, "TIER": "A"},
                      "expect": {"FEE": 12, "L-BAND": "A", key: value}}
            for file in (("a.jsonl", json.dumps(record)),
                         ("a.csv", f"BAL,TIER,FEE,L-BAND,expect.{key}\n10,A,12,A,{value}")):
                with self.subTest(file):
                    self.replay(*file, status=2)
                    self.replay(*file, "--ignore", key, status=0)

    def test_a_return_code_or_an_abend_without_its_dollar(self):
        for heading in ("RETURN-CODE", "legacy_return_code", "abend"):
            self.replay("a.csv", f"BAL,TIER,FEE,L-BAND,{heading}\n10,A,12,A,8", status=2)
        self.replay("a.csv", "BAL,TIER,RETURN-CODE,display_name\n10,A,8,x",
                    "--map", "RETURN-CODE=$returnCode", status=1)

    def test_other_names_are_only_listed_and_a_name_can_be_settled(self):
        self.replay("a.csv", "KEY,BAL,TIER,branch,opened\n1,10,A,7,x", status=0)
        self.replay("a.jsonl", '{"given": {"BAL": 10, "TIER": "A"}, "at": 1, '
                    '"expect": {"BAL": 10, "FEE": 12, "L-BAND": "A", "ms": 3}}',
                    "--ignore", "ms", status=0)
        self.replay("a.csv", "BAL,TIER,FEES\n10,A,99", "--ignore", "FEES", status=0)
        self.replay("a.csv", "BAL,TIER,FEES\n10,A,99", "--map", "FEES=FEE", status=1)

    def test_a_file_of_outputs(self):
        self.write("O.cpy", cobol("01  O.", "    05 L-BAND PIC X.", "    05 CHARGE PIC 99."))
        for inputs in (("a.csv", "ACCT,BAL,TIER\n7,10,A"),
                       ("a.jsonl", '{"ACCT": 7, "BAL": 10, "TIER": "A"}')):
            for name, content, status, *more in (
                    ("o.csv", "L-BAND,CHARGE\nA,99", 2), ("o.csv", "ACCT,L-BAND\n7,A", 0),
                    ("o.jsonl", '{"L-BAND": "A", "CHARGE": 99}', 2),
                    ("o.jsonl", '{"L-BAND": "A", "ACCT": 7}', 0),
                    ("o.txt", "A99", 2, "--outputs-layout", "O.cpy")):
                with self.subTest((inputs, content)):
                    self.write(name, content)
                    self.replay(*inputs, "--outputs", name, *more, status=status)

    def test_inputs_and_outputs_in_a_view(self):
        for name, fields in (("I.cpy", ("BAL PIC 9(5)", "TIER PIC X")),
                             ("O.cpy", ("FEE PIC 99", "L-BAND PIC X"))):
            self.write(name, cobol("01  R.", "    05 H.", "    10 FILLER PIC X(6).",
                                   "    05 D REDEFINES H.", *(f"    10 {one}." for one in fields)))
        for recorded, status in (("12A", 0), ("99A", 1)):
            self.write("o.txt", recorded)
            self.replay("a.txt", "00010A", "--layout", "I.cpy", "--outputs", "o.txt",
                        "--outputs-layout", "O.cpy", status=status)

    def test_the_target_gets_each_input_as_the_model_took_it(self):
        for name, content, expected in (
                ("a.csv", "BAL\n10", {"BAL": 10, "TIER": ""}),
                ("a.jsonl", '{"TIER": "A", "$before": [{"BAL": "7"}]}',
                 {"BAL": 0, "TIER": "A", "$before": [{"BAL": 7, "TIER": ""}]})):
            self.replay(name, content, "--allow-missing", "--command", f"tee seen | {MODEL}",
                        status=0)
            self.assertEqual(self.read_json("seen"), expected)

    def test_an_unknown_key_of_the_new_system_fails_on_each_way_in(self):
        wrong = self.target('{"FEE": 12, "L-BAND": "A", "$abnd": "U1"}')
        inputs = ("a.csv", "BAL,TIER\n10,A")
        self.replay(*inputs, "--command", wrong, status=1)
        self.write("r.jsonl", '{"FEE": 12, "L-BAND": "A", "$abnd": "U1"}')
        self.replay(*inputs, "--results", "r.jsonl", status=1)
        self.write("r.csv", "FEE,L-BAND,$abnd\n12,A,U1")
        self.replay(*inputs, "--results", "r.csv", status=2)
        one = self.read_json(SUITE)["fixtures"][0]
        for heading, cell, status in (("note", "x", 0), ("$abnd", "U1", 2),
                                      ("$files", json.dumps('{"F": [1]}').replace("\\", '"'), 1)):
            self.write("r.csv", f"id,givenHash,FEE,L-BAND,{heading}\n"
                       f"{one['id']},{one['givenHash']},"
                       f"{one['expect']['FEE']},{one['expect']['L-BAND']},{cell}")
            self.cobeq("run", "out", "--results", "r.csv", "--fixture", one["id"], status=status)
