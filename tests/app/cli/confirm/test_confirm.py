"""`cobeq confirm`, with suites whose expected values are worked out by hand."""
import json
import os

from support import EXAMPLE, CobeqTest

SUITE = "out/fixtures/SAMPLE.fixtures.json"
EVIDENCE = "out/results/SAMPLE.confirm.json"


def cobol(text):
    return "".join(f"       {line}\n" for line in text.splitlines())


def program(procedure, data="", files=""):
    return cobol(f"""IDENTIFICATION DIVISION.
PROGRAM-ID. SAMPLE.
{files or "DATA DIVISION."}
WORKING-STORAGE SECTION.
01  SPARE PIC X.
{data}
LINKAGE SECTION.
01  AREA-1.
    05  KIND   PIC 9.
    05  AMOUNT PIC S9(3)V99 COMP-3.
    05  LABEL-1 PIC X(4).
PROCEDURE DIVISION USING AREA-1.
""") + "".join(f"           {line}\n" for line in procedure.splitlines())


def fixture(given, expect, **more):
    return {"given": given, "expect": expect, **more}


def kind(number, **more):
    """A fixture for a program that ends by moving 1.50 to AMOUNT."""
    return fixture({"KIND": number}, {"AMOUNT": "1.50"}, **more)


class ConfirmCase(CobeqTest):
    def suite(self, *fixtures, dialect="gnucobol", source="SAMPLE.cbl", **origin):
        self.write(SUITE, {
            "formatVersion": 1, "decision": "SAMPLE", "source": f"../../{source}",
            "origin": {"dialect": {"name": dialect}, **origin},
            "fixtures": [{"id": f"F{n}", **one} for n, one in enumerate(fixtures, 1)]})

    def confirm(self, source, *fixtures, flags=(), status=0, **origin):
        self.write("SAMPLE.cbl", source)
        self.suite(*fixtures, **origin)
        self.output = self.cobeq("confirm", "out", *flags, status=status).stdout
        return self.read_json(EVIDENCE)["results"]

    def assert_statuses(self, results, *statuses):
        self.assertEqual(tuple(result["status"] for result in results), statuses, results)


class ComparisonTest(ConfirmCase):
    CHOICE = program("IF KIND = 1\n COMPUTE AMOUNT ROUNDED = AMOUNT / 3\nELSE\n"
                     " MOVE 'NONE' TO LABEL-1\nEND-IF\nGOBACK.")

    def test_a_claim_that_only_spelling_differs_confirms_no_other_value(self):
        def claiming(amount, kept):
            return fixture({"KIND": 1}, {"AMOUNT": amount, "$display": ["1"]}, platform={
                "reasons": [], "dialect": "gnucobol", "expect": kept, "onlySpelling": True})

        kept = {"AMOUNT": "1.50", "$display": ["1"]}
        results = self.confirm(program("DISPLAY KIND MOVE 1.50 TO AMOUNT GOBACK."),
                               claiming("1.50", kept), claiming("9.99", kept), claiming("9.99", {}),
                               dialect="ibm", status=1)
        self.assert_statuses(results, "passed", "failed", "skipped")

    def test_a_right_suite_passes_and_the_evidence_names_the_compiler(self):
        self.write("SAMPLE.cbl", self.CHOICE)
        self.suite(fixture({"KIND": 1, "AMOUNT": "-2.00"}, {"AMOUNT": "-0.67"}, fires=["R1"]),
                   fixture({"KIND": 2}, {"LABEL-1": "NONE"}, fires=["R2"]))
        before = (self.folder / SUITE).read_bytes()
        self.assertEqual(self.summary("confirm", SUITE),
                         {"fixtures": 2, "passed": 2, "failed": 0, "skipped": 0})
        self.assertRegex(self.read_json(EVIDENCE)["target"], r"GnuCOBOL 3\.\d.* -fsign=EBCDIC")
        self.assertEqual((self.folder / SUITE).read_bytes(), before)

    def test_each_kind_of_mistake_fails_its_own_fixture(self):
        results = self.confirm(
            self.CHOICE,
            fixture({"KIND": 1, "AMOUNT": "2.00"}, {"AMOUNT": "0.66"}),
            fixture({"KIND": 2}, {"LABEL-1": "NONE"}, fires=["R1"]),
            fixture({"KIND": 2}, {"AMOUNT": "0.00"}),
            fixture({"KIND": 2}, {"AMOUNT": "0.00"}, unset=["LABEL-1"]),
            fixture({"KIND": 2}, {"LABEL-1": "NONE", "NO-SUCH": 1}),
            fixture({"KIND": 12}, {"LABEL-1": "NONE"}), status=1)
        self.assert_statuses(results, "failed", "failed", "failed", "passed", "failed", "failed")
        for part in ('AMOUNT: expected "0.66", got "0.67"', "did not fire R1"):
            self.assertIn(part, self.output)
        [stray] = results[2]["differences"]
        self.assertEqual((stray["key"], stray["actual"]), ("LABEL-1", "NONE"))
        self.assertIn("NO-SUCH", results[4]["cause"])
        self.assertIn("KIND", results[5]["cause"])

    def test_what_only_a_mainframe_knows_is_checked_and_then_skipped(self):
        def sensitive(answer):
            return fixture({"KIND": 1, "AMOUNT": "2.00"}, {"AMOUNT": "0.60"}, platform={
                "reasons": ["precision"], "dialect": "gnucobol", "expect": {"AMOUNT": answer}})

        resting = fixture({"KIND": 2}, {"LABEL-1": "NONE"}, restsOn=["unset storage"])
        self.assert_statuses(self.confirm(self.CHOICE, sensitive("0.67"), resting, dialect="ibm"),
                             "skipped", "skipped")
        self.assertIn("precision", self.cobeq("confirm", "out", "--strict", status=1).stdout)
        resting["expect"]["LABEL-1"] = "SOME"
        results = self.confirm(self.CHOICE, sensitive("0.60"), resting, dialect="ibm", status=1)
        self.assert_statuses(results, "failed", "failed")

    def test_bytes_of_an_ibm_suite_are_ebcdic(self):
        source = program("IF LABEL-1 (1:1) = 'A' AND LABEL-1 (2:1) = HIGH-VALUE\n"
                         " MOVE 'B' TO LABEL-1 (3:1).\nGOBACK.")
        self.confirm(source, fixture({"LABEL-1": {"hex": "C1FF0040"}},
                                     {"LABEL-1": {"hex": "C1FFC240"}}), dialect="ibm")

    def test_the_clock_displayed_lines_and_the_return_code(self):
        source = program("DISPLAY 'AT ' WITH NO ADVANCING\n"
                         "DISPLAY FUNCTION CURRENT-DATE '  '\n"
                         "DISPLAY 'DONE' UPON CONSOLE\nMOVE 300 TO RETURN-CODE\nGOBACK.")
        given = {"$clock": "2024-02-29T23:59:58.12"}
        lines = ["AT 2024022923595812+0000", "DONE"]
        results = self.confirm(source, fixture(given, {"$display": lines, "$returnCode": 300}),
                               fixture(given, {"$display": lines}),
                               fixture(given, {"$returnCode": 300}), status=1)
        self.assert_statuses(results, "passed", "failed", "failed")


class IsolationTest(ConfirmCase):
    def test_exit_program_returns_though_paragraphs_follow(self):
        self.write("SAMPLE.cbl", program("MOVE 'DONE' TO LABEL-1 EXIT PROGRAM.") +
                   cobol("NEVER. MOVE 'LATE' TO LABEL-1."))
        self.cobeq("generate", "SAMPLE.cbl", "--out", "out")
        self.assertEqual({one["expect"]["LABEL-1"] for one in self.read_json(SUITE)["fixtures"]},
                         {"DONE"})
        self.cobeq("confirm", "out", "--strict")

    def test_one_bad_end_costs_one_fixture(self):
        source = program("""MOVE 1.50 TO AMOUNT
EVALUATE KIND
WHEN 1 STOP RUN
WHEN 2 SET ADDRESS OF AREA-1 TO NULL MOVE 'X' TO LABEL-1
WHEN 3 PERFORM UNTIL KIND = 0 CONTINUE END-PERFORM
WHEN 4 PERFORM UNTIL KIND = 0 DISPLAY WIDE END-PERFORM
END-EVALUATE
GOBACK.""", data="01  WIDE PIC X(30000) VALUE SPACES.")
        results = self.confirm(source, *map(kind, range(1, 6)), flags=["--timeout", "1"], status=1)
        self.assert_statuses(results, "passed", "failed", "failed", "failed", "passed")
        for result, cause in zip(results[1:], ("crashed", "processor time", "without end")):
            self.assertIn(cause, result["cause"])

    def test_calls_that_would_leave_the_scratch_folder_are_stubs(self):
        kept = self.write("kept", "")
        made = self.folder / "made"
        source = program("""EVALUATE KIND
WHEN 1 CALL 'SYSTEM' USING TOUCHING
WHEN 2 CALL ROUTINE USING TOUCHING
WHEN 3 CALL 'CBL_DELETE_FILE' USING KEPT
WHEN 4 CALL 'ABSENT' USING AREA-1
WHEN 5 EXEC SQL COMMIT END-EXEC
END-EVALUATE
MOVE 1.50 TO AMOUNT
GOBACK.""", data=f"""01  ROUTINE PIC X(8) VALUE 'SYSTEM'.
>>SOURCE FORMAT FREE
01  TOUCHING PIC X(200) VALUE 'touch "{made}"'.
01  KEPT PIC X(200) VALUE '"{kept}"'.""")
        results = self.confirm(source, *map(kind, (1, 2, 3, 4, 5, 6)), status=1)
        self.assert_statuses(results, *["failed"] * 5, "passed")
        self.assertEqual(
            [result["differences"][0]["actual"][0]["call"] for result in results[:5]],
            ["CALL SYSTEM", "CALL SYSTEM", "CALL CBL_DELETE_FILE", "CALL ABSENT", "SQL COMMIT"])
        self.assertEqual((made.exists(), kept.exists()), (False, True))

    def test_a_file_is_written_in_the_scratch_folder_whatever_assign_says(self):
        target = self.folder / "report.txt"
        source = program("OPEN OUTPUT PRINTED\nWRITE PRINT-LINE FROM LABEL-1 AFTER 2 LINES\n"
                         "MOVE LOW-VALUES TO PRINT-LINE WRITE PRINT-LINE\nCLOSE PRINTED\nGOBACK.",
                         files=f""">>SOURCE FORMAT FREE
ENVIRONMENT DIVISION. INPUT-OUTPUT SECTION. FILE-CONTROL.
SELECT PRINTED ASSIGN TO '{target}'.
DATA DIVISION. FILE SECTION. FD PRINTED. 01 PRINT-LINE PIC X(5).""")
        self.confirm(source, fixture({"LABEL-1": "AB"},
                                     {"$written": {"PRINTED": ["", "AB", {"hex": "0000000000"}]}}))
        self.assertFalse(target.exists())

    def test_a_callee_is_built_and_starts_afresh(self):
        self.write("counter.cob", cobol("""IDENTIFICATION DIVISION.
PROGRAM-ID. COUNTER.
DATA DIVISION.
WORKING-STORAGE SECTION.
01  CALLS PIC 9 VALUE 0.
LINKAGE SECTION.
01  TOTAL PIC 9.
PROCEDURE DIVISION USING TOTAL.
    ADD 1 TO CALLS
    MOVE CALLS TO TOTAL
    GOBACK."""))
        source = program("CALL 'COUNTER' USING KIND\nCALL CALLEE USING KIND\nGOBACK.",
                         data="01  CALLEE PIC X(8) VALUE 'COUNTER'.")
        self.confirm(source, *[fixture({}, {"KIND": 2}, fires=["R1"])] * 2)


class SourceTest(ConfirmCase):
    def test_a_paragraph_of_a_batch_program(self):
        for name in ("DDAFEE01.cbl", "DDAACCT.cpy"):
            self.write(name, (EXAMPLE / name).read_bytes())
        given = {"WS-ACCT-TIER": "P", "WS-DIRECT-DEP-CNT": 0, "WS-HOLDER-AGE": 52}
        self.suite(fixture({**given, "WS-AVG-BAL": "4999.99"}, {"WS-FEE": "18.00"}, fires=["R4"]),
                   fixture({**given, "WS-AVG-BAL": "5000.00"}, {"WS-FEE": "0.00"}, fires=["R5"]),
                   dialect="ibm", source="DDAFEE01.cbl", paragraph="2000-MONTHLY-FEE")
        self.assertEqual(self.summary("confirm", "out")["passed"], 2)

    def test_an_entry_point(self):
        source = program("MOVE 7 TO KIND GOBACK.\nENTRY 'second' USING AREA-1.\n"
                         "MOVE 1.50 TO AMOUNT\nGOBACK.")
        self.confirm(source, kind(1), entry="second")

    def test_text_as_it_comes_from_a_mainframe_is_what_cobc_reads(self):
        self.write("rates.CPY", cobol("01  RATE PIC 9V99 VALUE 1.50.") + "\x1a")
        self.write("names.cpy", cobol("01  CITY PIC X(4) VALUE 'KÖLN'."))
        source = program("MOVE RATE TO AMOUNT\nMOVE CITY TO LABEL-1\nGOBACK.",
                         data="COPY RATES.\nEXEC SQL\n  INCLUDE NAMES\nEND-EXEC.\nCOPY DFHAID.")
        source = "\ufeff" + cobol("CBL APOST") + source.replace("SAMPLE.", "SAMPLE")
        self.confirm(source.replace("\n", "\r\n"),
                     fixture({}, {"AMOUNT": "1.50", "LABEL-1": "KÖLN"}, fires=["R1"]))
        self.assertEqual(self.read_json(EVIDENCE).get("notes", []), [])

    def test_the_evidence_says_when_cobc_could_not_take_the_text(self):
        source = program("MOVE 1.50 TO AMOUNT\nGOBACK.", data="01  UNUSED.\nCOPY NOWHERE.")
        self.confirm(source, kind(1))
        self.assertIn("own expansion", self.read_json(EVIDENCE)["notes"][0])

    def test_a_source_that_cobc_refuses_is_reported_at_its_line(self):
        self.write("SAMPLE.cbl", program("MOVE 1.50 TO AMOUNT\nGOBACK.", data="COPY WIDE."))
        self.write("WIDE.cpy", cobol("01  SHORT PIC X.\n01  " + "W" * 61 + "\n    PIC X.")
                   .replace("\n           PIC", "\n      -    WWWWWW PIC"))
        self.suite(kind(1))
        errors = self.cobeq("confirm", "out", status=2).stderr
        self.assertRegex(errors, r"WIDE.cpy:2:.*error: cobc: ")
        self.assertFalse((self.folder / EVIDENCE).exists())

    def test_a_changed_source_confirms_nothing(self):
        self.write("SAMPLE.cbl", program("MOVE 1.50 TO AMOUNT\nGOBACK."))
        self.suite(kind(1), files=[{"path": "../../SAMPLE.cbl", "hash": "0"}], sourceHash="0")
        done = self.cobeq("confirm", "out", "--json", status=1)
        self.assertIn("SAMPLE.cbl: error: this file has changed", done.stderr)
        self.assertEqual(json.loads(done.stdout)["passed"], 0)
        self.assertFalse((self.folder / EVIDENCE).exists())

    def test_without_cobc_it_says_what_to_install(self):
        self.write("SAMPLE.cbl", program("GOBACK."))
        self.suite(kind(1))
        done = self.cobeq("confirm", "out", status=2, env={**os.environ, "PATH": str(self.folder)})
        self.assertIn("gnucobol3", done.stderr)

    def test_a_suite_without_fixtures_does_not_hold(self):
        self.confirm(program("MOVE 1.50 TO AMOUNT\nGOBACK."), status=1)
