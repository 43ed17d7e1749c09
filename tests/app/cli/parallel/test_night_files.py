"""Each kind of file in a night, at sizes that no fixture has."""
import random
import shlex

from nights import cobol_job, groups_of
from support import ROOT, CobeqTest

CHURN = ROOT / "tests/app/cli/programs/CHURN.cbl"


class FileKindsTest(CobeqTest):
    def program(self, files, data, statements, using=""):
        self.write("STEP.cbl", f"""       >>SOURCE FORMAT FREE
IDENTIFICATION DIVISION. PROGRAM-ID. STEP.
ENVIRONMENT DIVISION. INPUT-OUTPUT SECTION. FILE-CONTROL.
{files}
DATA DIVISION. FILE SECTION.
{data}
PROCEDURE DIVISION {using}.
{statements}
GOBACK.
""")
        self.cobeq("generate", "STEP.cbl", "--out", "out", "--effort", "0")

    def test_keyed_sorted_rewritten_and_extended_files_agree_with_gnucobol(self):
        chance = random.Random(1)
        orders = [f"{chance.choice('WWWRRDS')}{chance.randrange(1, 6000):05}"
                  f"{chance.randrange(30):02}  " for _ in range(20_000)]
        # A run of deletions empties whole blocks of the index.
        orders[15_000:15_000] = [f"D{number:05}    " for number in range(1000, 3000)]
        self.write("in/ORDERS", "".join(orders))
        self.write("in/STOCK", "")
        self.write("in/LOGFILE", "YESTERDAY ")
        self.write("in/SYSIN", "TUESDAY\r\n")
        self.write("cobeq.toml", f'''dialect = "gnucobol"
[[decision]]
name = "Churn"
source = "{CHURN}"
[[decision.normalise]]
kind = "mask"
fields = ["SLOT-FILE"]
reason = "GnuCOBOL has a form of its own for a relative file"
''')
        self.cobeq("generate", "--out", "out", "--effort", "0")
        steps = cobol_job.compile_steps(self.folder / "compiled", [CHURN], [],
                                        [cobol_job.Indexed("STOCK", 200, 5)])
        job = shlex.quote(str(cobol_job.write_job(self.folder / "job", steps)))
        found = self.summary("replay", "out", "--files", "in", "--clock", "2024-02-29",
                             "--batch", job, "--write-files", "left")
        self.assertGreater(found["same"], len(orders) + 5000)
        self.assertTrue((self.folder / "left/LOGFILE").read_text().startswith("YESTERDAY TUESDAY "))

    def test_a_printed_file_and_a_parm(self):
        self.program("SELECT PAPER ASSIGN TO PRINTOUT.",
                     "FD PAPER. 01 A-LINE PIC X(20).\nLINKAGE SECTION.\n"
                     "01 PARM. 05 PARM-SIZE PIC S9(4) COMP. 05 PARM-TEXT PIC X(10).",
                     "OPEN OUTPUT PAPER\nWRITE A-LINE FROM 'HEAD' AFTER PAGE\n"
                     "IF PARM-SIZE = 5 WRITE A-LINE FROM PARM-TEXT AFTER 3 END-IF\nCLOSE PAPER",
                     "USING PARM")
        night = ("replay", "out", "--parm", "MARCH", "--batch")
        self.cobeq(*night, r'printf "\fHEAD\n\n\n%s\n" "$COBEQ_PARM" >"$DD_PRINTOUT"',
                   "--write-files", "left")
        self.assertEqual((self.folder / "left/PRINTOUT").read_bytes(), b"\fHEAD\n\n\nMARCH\n")
        for text, group in ((r"HEAD\n\n\nMARCH\n", ("value", "PAPER.$starts", 1)),
                            (r"\fHEAD\n\nMARCH\n", ("missing", "PAPER", 1)),
                            (r"\fHEAD\n\n\nAPRIL\n", ("value", "PAPER", 1))):
            with self.subTest(text):
                found = self.summary(*night, f'printf "{text}" >"$DD_PRINTOUT"', status=1)
                self.assertEqual(groups_of(found), [group])

    def test_records_that_vary_in_length(self):
        self.program("SELECT OLD ASSIGN TO OLDFILE. SELECT NEWER ASSIGN TO NEWFILE.",
                     "FD OLD RECORD VARYING FROM 1 TO 9 DEPENDING ON N. 01 OLD-TEXT PIC X(9).\n"
                     "FD NEWER RECORD VARYING FROM 1 TO 9 DEPENDING ON N. 01 NEW-TEXT PIC X(9).\n"
                     "WORKING-STORAGE SECTION. 01 N PIC 9.",
                     "OPEN INPUT OLD OUTPUT NEWER.\nAGAIN. READ OLD AT END CLOSE NEWER GOBACK.\n"
                     "WRITE NEW-TEXT FROM OLD-TEXT GO TO AGAIN.")
        self.write("old", b"\0\6\0\0AB\0\7\0\0CD ")
        self.write("trimmed", b"\0\6\0\0\xc1\xc2\0\6\0\0\xc3\xc4")
        night = ("replay", "out", "--files", "OLDFILE=old", "--form", "rdw:ascii")
        found = self.summary(*night, "--batch", 'cp "$DD_OLDFILE" "$DD_NEWFILE"')
        self.assertEqual(found["same"], 2)
        found = self.summary(*night, "--new-files", "NEWFILE=trimmed", status=1)
        self.assertEqual(groups_of(found), [("value", "NEWER.$length", 1)])

    def test_bytes_that_nothing_sets_are_not_compared(self):
        self.program("SELECT NOTES ASSIGN TO NOTES.",
                     "FD NOTES. 01 A-NOTE. 05 NOTE-ID PIC XX. 05 NOTE-SPARE PIC XX.",
                     "OPEN OUTPUT NOTES\nMOVE 'AB' TO NOTE-ID\nWRITE A-NOTE\nCLOSE NOTES")
        found = self.summary("replay", "out", "--batch", r'printf "\301\302??" >"$DD_NOTES"')
        self.assertIn("1 record of NOTES", " ".join(found["notes"]))
        found = self.summary("replay", "out", "--batch", r'printf "\301???" >"$DD_NOTES"', status=1)
        self.assertEqual(groups_of(found), [("value", "NOTES.NOTE-ID", 1)])

    def test_a_program_with_sql_is_refused(self):
        self.program("", "WORKING-STORAGE SECTION. EXEC SQL INCLUDE SQLCA END-EXEC.",
                     "EXEC SQL DELETE FROM OLD_ITEMS END-EXEC\nDISPLAY 'DONE'")
        self.assertIn("at STEP.cbl:8, and a night has only files",
                      self.cobeq("replay", "out", "--batch", "echo DONE", status=2).stderr)

    def test_what_has_no_result_is_never_a_pass(self):
        self.program("SELECT CARDS ASSIGN TO CARDS ORGANIZATION LINE SEQUENTIAL.",
                     "FD CARDS. 01 A-CARD PIC X.",
                     "OPEN INPUT CARDS\nREAD CARDS\nIF A-CARD = 'C' CALL 'ELSEWHERE' END-IF\n"
                     "IF A-CARD = 'A' ACCEPT A-CARD END-IF\n"
                     "PERFORM UNTIL A-CARD NOT = 'L' CONTINUE END-PERFORM\nDISPLAY 'DONE'")
        night = ("replay", "out", "--files", "CARDS=cards", "--million-steps", "1", "--batch",
                 "echo DONE")
        for card, words in (("C", "CALL ELSEWHERE"), ("A", "SYSIN has no line"),
                            ("L", "does not end")):
            with self.subTest(card):
                self.write("cards", card)
                found = self.summary(*night, status=1)
                self.assertEqual(groups_of(found), [("no-result", "", 1)])
                self.assertIn(words, found["facts"]["The model ends with"])
        self.write("cards", "X")
        self.cobeq(*night)
