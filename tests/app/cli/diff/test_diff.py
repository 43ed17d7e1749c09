"""`cobeq diff` on two versions of a small program."""
import json
import os
import subprocess

import frameworks
from small_programs import FEE_FIELDS, FEE_LOGIC, cobol, program
from support import COBEQ, ROOT, CobeqTest

DEARER = ("IF BAL < 1500 MOVE 13 TO FEE ELSE MOVE 0 TO FEE END-IF",)
HIGHER = ("IF BAL < 1501 MOVE 12 TO FEE ELSE MOVE 0 TO FEE END-IF",)
TIDIED = ("MOVE 12 TO FEE", "IF BAL >= 1500 MOVE ZERO TO FEE END-IF")
GNU = ("--dialect", "gnucobol")


def accounts(summary):
    return {(edit.get("new") or edit["old"])["text"]: edit["status"] for edit in summary["edits"]}


def verdicts(summary):
    return {output["key"]: output["verdict"] for output in summary["outputs"]}


class DiffCase(CobeqTest):
    def diff(self, old, new, *more, status=1, confirms=False):
        """Also holds each witness to `cobeq eval` of both versions."""
        self.write("old/P.cbl", old)
        self.write("new/P.cbl", new)
        summary = self.summary("diff", "old/P.cbl", "new/P.cbl", *GNU, *more,
                               *([] if confirms else ["--no-confirm"]), status=status)
        for change in summary["changes"]:
            answers = [self.answer(side, change) for side in ("old", "new")]
            self.assertNotEqual(*answers)
        return summary

    def answer(self, side, change):
        given = json.dumps(change.get(side + "Given", change["given"]))
        done = self.cobeq("eval", f"{side}/P.cbl", *GNU, input=given + "\n",
                          status=2 if "$error" in change[side] else 0)
        self.assertEqual(list(json.loads(done.stdout).values()), list(change[side].values()))
        return done.stdout

    def fee(self, logic, *more, **options):
        return self.diff(program(FEE_FIELDS, FEE_LOGIC), program(FEE_FIELDS, logic), *more,
                         **options)


class VerdictTest(DiffCase):
    def test_a_refactoring_is_the_same_and_all_its_changes_are_harmless(self):
        summary = self.fee(TIDIED, status=0)
        self.assertEqual((summary["verdict"], summary["changes"]), ("same", []))
        self.assertEqual(set(accounts(summary).values()), {"harmless"})

    def test_a_moved_threshold_has_its_one_witness_confirmed(self):
        summary = self.fee(HIGHER, confirms=True)
        [change] = summary["changes"]
        self.assertEqual((change["given"], change["old"], change["new"]),
                         ({"BAL": 1500}, {"FEE": 0}, {"FEE": 12}))
        self.assertEqual((change["oldLines"], change["newLines"], change["confirmation"]),
                         ([{"file": "P.cbl", "line": 10}],) * 2 + ("confirmed",))
        self.assertEqual(accounts(summary), {"IF BAL < 1501": "shown"})

    def test_without_the_compiler_a_witness_counts_and_says_so(self):
        self.fee(HIGHER)
        summary = self.summary("diff", "old/P.cbl", "new/P.cbl", status=1,
                               env={**os.environ, "PATH": str(self.folder)})
        [change] = summary["changes"]
        self.assertEqual(change["confirmation"], "unconfirmed")
        self.assertIn("cobc", change["reason"])

    def test_an_assumption_limits_the_proof_and_the_witnesses(self):
        self.assertEqual(self.fee(DEARER, "--assume", "BAL >= 1500", status=0)["verdict"], "same")
        [change] = self.fee(DEARER, "--assume", "BAL > 1400", "--assume", "BAL < 1402")["changes"]
        self.assertEqual(change["given"], {"BAL": 1401})
        done = self.cobeq("diff", "old/P.cbl", "new/P.cbl", "--assume", "BALL > 1", status=2)
        self.assertIn("BALL", done.stderr)

    def test_a_version_stamp_hides_nothing_and_a_refactoring_is_not_blamed(self):
        fields = (*FEE_FIELDS, "STAMP PIC XX", "TWICE PIC 999", "NEXT-BAL PIC 9(6)")
        rest = "ADD 1 BAL GIVING NEXT-BAL"
        summary = self.diff(
            program(fields, (*FEE_LOGIC, "MOVE 'V1' TO STAMP", "COMPUTE TWICE = FEE * 2", rest)),
            program(fields, (*HIGHER, "MOVE 'V2' TO STAMP", "COMPUTE TWICE = FEE + FEE", rest)))
        self.assertEqual({text for text, status in accounts(summary).items() if status == "shown"},
                         {"IF BAL < 1501", "MOVE 'V2' TO STAMP"})
        self.assertEqual(verdicts(summary), {"FEE": "different", "STAMP": "different",
                                             "TWICE": "different", "NEXT-BAL": "same",
                                             "$abend": "same"})

    def test_a_changed_rate_behind_another_change_is_shown_too(self):
        fields = ("BAL PIC 999", "FEE PIC 9(5)")
        summary = self.diff(*(program(fields, (f"COMPUTE W = BAL + {n}", f"COMPUTE FEE = W * {n}"),
                                      ["01 W PIC 9(4)."]) for n in (2, 3)))
        self.assertEqual(list(accounts(summary).values()), ["shown", "shown"])

    def test_each_changed_row_of_a_table_has_its_witness(self):
        def version(rows):
            return program(
                ("CODE-IN PIC X", "FEE PIC 99"),
                ("MOVE 0 TO FEE", "SET I TO 1", "SEARCH ROW-T WHEN KEY-T(I) = CODE-IN",
                 "    MOVE FEE-T(I) TO FEE END-SEARCH"),
                ["01 T.", *(f"  05 FILLER PIC XXX VALUE '{row}'." for row in rows),
                 "01 R REDEFINES T.", f"  05 ROW-T OCCURS {len(rows)} INDEXED BY I.",
                 "    10 KEY-T PIC X.", "    10 FEE-T PIC 99."])
        summary = self.diff(version(["A10", "C30", "D40"]), version(["A10", "B20", "C30", "D41"]))
        rows = [summary["changes"][edit["change"]] for edit in summary["edits"]
                if edit["kind"] == "row"]
        self.assertEqual([(row["given"], row["old"], row["new"]) for row in rows],
                         [({"CODE-IN": "B"}, {"FEE": 0}, {"FEE": 20}),
                          ({"CODE-IN": "D"}, {"FEE": 40}, {"FEE": 41})])

    def test_state_that_one_version_keeps_is_shown_by_an_earlier_call(self):
        logic = ("IF BAL = 777 MOVE 5 TO W END-IF", "MOVE W TO FEE")
        working = ["01 W PIC 9 VALUE 0."]
        [change] = self.diff(program(FEE_FIELDS, ("MOVE 0 TO W", *logic), working),
                             program(FEE_FIELDS, logic, working))["changes"]
        self.assertEqual((change["given"]["$before"], change["old"], change["new"]),
                         ([{"BAL": 777}], {"FEE": 0}, {"FEE": 5}))

    def test_invalid_digits_count_only_where_a_version_tests_for_them(self):
        guarded = ("IF BAL NOT NUMERIC MOVE 99 TO FEE GOBACK END-IF", *FEE_LOGIC)
        summary = self.diff(program(FEE_FIELDS, guarded),
                            program(FEE_FIELDS, (guarded[0].replace("99", "98"), *FEE_LOGIC)))
        self.assertEqual([(one["old"], one["new"]) for one in summary["changes"]],
                         [({"FEE": 99}, {"FEE": 98})])
        # The old version computes with them, so it has no result to keep.
        self.assertEqual(self.fee(guarded, status=0)["verdict"], "same")

    def test_no_result_is_a_difference_but_a_statement_that_is_not_modelled_is_none(self):
        working = ["01 T.", "  05 N PIC 9 OCCURS 3 VALUE 0."]
        wild = ("IF BAL = 7000 MOVE N(BAL) TO FEE END-IF", *FEE_LOGIC)
        [change] = self.diff(program(FEE_FIELDS, FEE_LOGIC, working),
                             program(FEE_FIELDS, wild, working))["changes"]
        self.assertEqual((change["given"], list(change["new"])), ({"BAL": 7000}, ["$error"]))
        summary = self.fee(("IF BAL = 7000 JSON GENERATE L FROM L END-IF", *FEE_LOGIC))
        self.assertEqual((summary["verdict"], summary["changes"]), ("unknown", []))
        self.assertIn("FEE", summary["left"]["outputs"])
        self.assertIn({"file": "P.cbl", "line": 10}, summary["left"]["newLines"])

    def test_the_number_of_threads_decides_nothing(self):
        case = ROOT / "tests/cases/transfer"
        source = (case / "XFRFND01.cbl").read_text()
        self.write("XFRFND01.cbl", source.replace("SET CA-DUPLICATE TO TRUE", "CONTINUE"))
        one, three = (self.summary("diff", case / "XFRFND01.cbl", "XFRFND01.cbl", "-I", case,
                                   "--no-confirm", "--effort", "0", "--jobs", jobs, status=1)
                      for jobs in (1, 3))
        self.assertEqual(one["verdict"], "different")
        self.assertEqual(one, three)


class InterfaceTest(DiffCase):
    def renamed(self, logic, fields=("AMT PIC 9(5)", "CHG PIC 99")):
        return program(fields, [line.replace("BAL", "AMT").replace("FEE", "CHG")
                                for line in logic])

    def test_renamed_fields_are_matched_by_their_places(self):
        old = program(FEE_FIELDS, FEE_LOGIC)
        self.assertEqual(self.diff(old, self.renamed(TIDIED), status=0)["matched"],
                         [{"old": "BAL", "new": "AMT"}, {"old": "FEE", "new": "CHG"}])
        [change] = self.diff(old, self.renamed(HIGHER))["changes"]
        self.assertEqual((change["given"], change["newGiven"]), ({"BAL": 1500}, {"AMT": 1500}))

    def test_renamed_and_moved_fields_need_aliases_and_never_give_a_false_witness(self):
        old = program(FEE_FIELDS, FEE_LOGIC)
        new = self.renamed(TIDIED, ("CHG PIC 999", "AMT PIC 9(7)"))
        self.write("old/P.cbl", old)
        self.write("new/P.cbl", new)
        done = self.cobeq("diff", "old/P.cbl", "new/P.cbl", "--json", status=1)
        self.assertEqual(json.loads(done.stdout)["changes"], [])
        self.write("cobeq.toml", "".join(
            f'[[decision]]\nname = "{side}"\nsource = "{side}/P.cbl"\n'
            f'aliases = {{ {balance} = "balance", {fee} = "fee" }}\n'
            for side, balance, fee in (("old", "BAL", "FEE"), ("new", "AMT", "CHG"))))
        [change] = self.diff(old, self.renamed(HIGHER, ("CHG PIC 99", "AMT PIC 9(5)")))[
            "changes"]
        self.assertEqual((change["given"], change["new"]), ({"balance": 1500}, {"fee": 12}))

    def test_a_field_that_has_moved_into_the_place_of_another_is_not_taken_for_it(self):
        old = program(("A PIC 9", "B PIC 99", "C PIC 99", "R PIC 999"), ("COMPUTE R = B * 2 + C",))
        new = program(("W PIC 999", "X PIC 99", "Y PIC 99", "Z PIC 9(4)"),
                      ("ADD X X Y GIVING Z",))
        summary = self.diff(old, new)
        self.assertNotIn({"old": "C", "new": "X"}, summary["matched"])
        self.assertEqual(summary["changes"], [])

    def test_an_input_that_only_the_new_version_has_is_left_out_for_the_old(self):
        [change] = self.diff(
            program((*FEE_FIELDS, "FILLER PIC X"), FEE_LOGIC),
            program((*FEE_FIELDS, "VIP PIC X"), (*FEE_LOGIC, "IF VIP = 'Y' MOVE 1 TO FEE END-IF")),
        )["changes"]
        self.assertEqual(change["given"]["VIP"], "Y")
        self.assertNotIn("VIP", change["oldGiven"])

    def test_a_written_record_with_other_names_is_no_difference(self):
        def version(name, value):
            return cobol(
                "IDENTIFICATION DIVISION.", "PROGRAM-ID. P.", "ENVIRONMENT DIVISION.",
                "INPUT-OUTPUT SECTION.", "FILE-CONTROL.", "SELECT F ASSIGN TO OUTF.",
                "DATA DIVISION.", "FILE SECTION.", "FD F.", "01 R.", f"  05 {name} PIC 99.",
                "  05 TAG PIC X.", "PROCEDURE DIVISION.", "    OPEN OUTPUT F",
                f"    COMPUTE {name} = {value}", "    MOVE 'T' TO TAG", "    WRITE R",
                "    CLOSE F", "    STOP RUN.")
        self.write("A.cbl", version("OLD-NAME", "6"))
        self.write("B.cbl", version("NEW-NAME", "2 * 3"))
        done = subprocess.run([COBEQ, "diff", "A.cbl", "B.cbl", "--json"],
                              cwd=self.folder, capture_output=True, check=False)
        self.assertEqual(json.loads(done.stdout)["changes"], [])
        [change] = self.diff(version("N", "6"), version("N", "7"))["changes"]
        self.assertEqual(change["differences"], [{"key": "$written.F[0].N", "old": 6, "new": 7}])

    def test_a_record_of_a_cics_file_with_other_names_is_no_difference(self):
        for name, value in (("A", 1), ("B", 2)):
            self.write(f"{name}.cbl", cobol(
                "IDENTIFICATION DIVISION.", "PROGRAM-ID. P.", "DATA DIVISION.",
                "WORKING-STORAGE SECTION.", "01 W PIC S9(8) COMP.", "01 R.",
                f"  05 {name}-KEY PIC XX.", f"  05 {name}-SUM PIC 99.", "LINKAGE SECTION.",
                "01 DFHCOMMAREA.", "  05 C PIC 99.", "PROCEDURE DIVISION.",
                f"    MOVE 'K1' TO {name}-KEY", f"    MOVE 7 TO {name}-SUM",
                f"    MOVE {value} TO C",
                f"    EXEC CICS WRITE FILE('F') FROM(R) RIDFLD({name}-KEY)",
                "        RESP(W) END-EXEC", "    EXEC CICS RETURN END-EXEC."))
        summary = self.summary("diff", "A.cbl", "B.cbl", "--no-confirm", status=1)
        self.assertEqual([change["outputs"] for change in summary["changes"]], [["C"]])

    def test_sensitive_values_are_masked_in_every_form(self):
        self.write("cobeq.toml", '[[decision]]\nname = "P"\nsource = "old/P.cbl"\n'
                                 'sensitive = ["BAL"]\n')
        self.write("old/P.cbl", program(FEE_FIELDS, ("MOVE 0 TO FEE",)))
        self.write("new/P.cbl", program(FEE_FIELDS, ("MOVE 0 TO FEE",
                                                     "IF BAL * 2 = 97530 MOVE 1 TO FEE END-IF")))
        words = ("diff", "old/P.cbl", "new/P.cbl", "--no-confirm")
        self.assertEqual(self.summary(*words, status=1)["changes"][0]["given"], {"BAL": "***"})
        printed = self.cobeq(*words, "--html", "note.html", status=1).stdout
        self.assertNotIn("48765", printed + (self.folder / "note.html").read_text())


class NoteTest(DiffCase):
    def errors_of(self, summary):
        done = subprocess.run(
            [frameworks.python_with("jsonschema"), ROOT / "tests/app/cli/validate.py"],
            input=json.dumps([["diff", summary]]), capture_output=True, text=True, check=True)
        return json.loads(done.stdout)[0]

    def test_the_source_stays_text_on_the_page_and_the_summary_fits_its_schema(self):
        fields = ("NOTE-OUT PIC X(20)",)
        summary = self.diff(program(fields, ("MOVE 'A' TO NOTE-OUT",)),
                            program(fields, ("MOVE '<script>x</script>' TO NOTE-OUT",)),
                            "--html", "pages/note.html")
        page = (self.folder / "pages/note.html").read_text()
        self.assertIn("MOVE '&lt;script&gt;x&lt;/script&gt;' TO NOTE-OUT", page)
        self.assertNotIn("<script", page)
        self.assertEqual(self.errors_of(summary), [])

    def test_folders_pair_their_programs_and_each_has_its_own_copybooks(self):
        logic = ("MOVE RATE TO FEE",)
        for side, rate in (("old", 12), ("new", 13)):
            self.write(f"{side}/src/A.cbl", program(FEE_FIELDS, logic, ["COPY RATES."], "A"))
            self.write(f"{side}/cpy/RATES.cpy", cobol(f"01 RATE PIC 99 VALUE {rate}."))
            self.write(f"{side}/src/B.cbl", program(FEE_FIELDS, FEE_LOGIC, name="B"))
            self.write(f"{side}/src/{side}.cbl", program(FEE_FIELDS, FEE_LOGIC, name=side))
        more = ("-I", "old/cpy", "--no-confirm")
        summary = self.summary("diff", "old/src", "new/src", *more, status=1)
        self.assertEqual([(one["new"]["decision"], one["verdict"]) for one in summary["programs"]],
                         [("A", "different"), ("B", "same")])
        self.assertEqual((summary["verdict"], summary["removed"], summary["added"]),
                         ("different", ["old.cbl"], ["new.cbl"]))
        self.assertEqual([(one["decision"], one["old"], one["new"]) for one in summary["changes"]],
                         [("A", {"FEE": 12}, {"FEE": 13})])
        self.assertEqual(self.errors_of(summary), [])
        self.write("new/src/B.cbl", program(FEE_FIELDS, ("MOVE NOWHERE TO FEE",), name="B"))
        summary = self.summary("diff", "old/src", "new/src", *more, status=2)
        self.assertEqual((summary["different"], len(summary["failed"])), (1, 1))

    def test_bad_arguments_are_named(self):
        self.write("old/P.cbl", program(FEE_FIELDS, FEE_LOGIC))
        self.assertIn("no such file", self.cobeq("diff", "old/P.cbl", "x", status=2).stderr)
        self.assertIn("a file cannot be compared with a folder",
                      self.cobeq("diff", "old/P.cbl", "old", status=2).stderr)
