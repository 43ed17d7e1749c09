"""The report as its readers have it: in Chromium, and printed by Chromium and by Firefox."""
import os
import re
import shutil
import subprocess
import unicodedata
from pathlib import Path

from small_programs import FEE_FIELDS, FEE_LOGIC, SmallProgramTest, program
from support import COBEQ

from report.firefox import firefox

FIELDS = ("SPARE PIC 9(3)", "KIND PIC X", "BAL PIC 9(5)V99", "CODE-1 PIC X", "PAY PIC 9(7)V99",
          "MEMO PIC X(4)")
WORKING = ("01  W PIC 9.", "01  LEAST PIC 9(4)V99 VALUE 1500.00.")
BANDS = range(101, 131)
LOGIC = (
    "MOVE 5 TO W MOVE SPARE TO PAY MOVE 'NONE' TO MEMO", "EVALUATE KIND",
    "WHEN 'A' IF BAL < LEAST MOVE 12 TO PAY", "ELSE MOVE 1 TO PAY END-IF",
    "WHEN 'B' MOVE 999998.62 TO PAY", "WHEN 'C' MOVE 7.25 TO PAY", "WHEN 'D' MOVE 'A  B' TO MEMO",
    "WHEN 'E' MOVE 4 TO PAY", "IF CODE-1 = 'a' AND CODE-1 < 'A' MOVE 3 TO PAY END-IF",
    "WHEN 'F' IF W > 7 MOVE 8 TO PAY ELSE MOVE 9 TO PAY END-IF", "WHEN 'G' MOVE 2 TO PAY",
    "WHEN 'Z' PERFORM BANDS", "END-EVALUATE GOBACK.", "BANDS.", "EVALUATE BAL",
    *(f"WHEN {band} MOVE {band} TO PAY" for band in BANDS), "END-EVALUATE.", "DONE.")
# The model's answers, with four mistakes, and with the old minimum.
TARGET = f"""import json, subprocess, sys
model = subprocess.Popen([{str(COBEQ)!r}, "eval", "P.cbl"], stdin=-1, stdout=-1, text=True)
wrong = {{"999998.62": "0.00", "7.25": "7.26", "3.00": "4.00"}}
for line in sys.stdin:
    print(line, end="", file=model.stdin, flush=True)
    answer = json.loads(model.stdout.readline())
    if json.loads(line)["KIND"] in ("B", "C", "E"):
        answer["PAY"] = wrong.get(answer["PAY"], answer["PAY"])
    answer["MEMO"] = answer["MEMO"].replace("A  B", "A B")
    print(json.dumps(answer), flush=True)
"""
REASON = ("The tariff of next year lowers the minimum for these accounts, as the product committee "
          "agreed after it had heard the branches, the auditors and the ombudsman, word for word")


def sheets_of(pdf):
    text = subprocess.run(["pdftotext", "-raw", pdf, "-"], check=True, capture_output=True,
                          text=True).stdout
    # Firefox prints ligatures.
    sheets = unicodedata.normalize("NFKC", text).split("\f")[:-1]
    return [" ".join(sheet.split()) for sheet in sheets]


class PagesTest(SmallProgramTest):
    def rule(self, action):
        rules = self.read_json("out/rules/P.rules.json")["rules"]
        return next(rule["id"] for rule in rules if action in rule["then"])

    def write_reports(self):
        self.generate(FIELDS, LOGIC, WORKING, dialect="ibm")
        who = ("--reviewer", "Head of Deposits", "--reason")
        self.cobeq("amend", "out", self.rule("MOVE 12 TO PAY"), "--when", "BAL < 1000.00",
                   *who, REASON)
        self.cobeq("exclude", "out", self.rule("MOVE 2 TO PAY"), *who, "That kind is closed")
        self.cobeq("confirm", "out", "--jobs", "1")
        self.cobeq("run", "out", "--command", f"python3 {self.write('t.py', TARGET).name}",
                   "--build", "7.1", status=1)
        self.cobeq("sign-off", "out", *who, "We go ahead")
        self.cobeq("report", "out", "-o", "report.html", status=1)
        self.write("A.cbl", program(FEE_FIELDS, FEE_LOGIC, name="A"))
        self.cobeq("generate", "A.cbl", "--out", "other", "--effort", "0", "--jobs", "1")
        self.cobeq("report", "other", "out", "-o", "all.html", "--pages", status=1)

    def check_first_page(self, page):
        for words in ("This report does not support sign-off. The new system does not give",
                      "The largest difference is 999,998.62 in PAY: expected 999,998.62, got 0.00",
                      "We go ahead. It signs off a failing run.", "When KIND is 'A' and BAL",
                      "less than 1500.00", REASON, "is closed. The rule: When KIND is 'G'",
                      "and for none on a mainframe", "It is proved that such a rule cannot apply"):
            self.assertIn(words, page)
        self.assertNotRegex(page, r"proven|\.\.\.|(?<!\()\bR\d+\b(?! “)")
        named = re.findall(r"under cause (C\d+)", page)
        self.assertIn(f"Cause {named[-1]}", page[:page.index("Changed on purpose")])
        left_out = page[page.index("What is left out"):page.index("Equal, and")]
        self.assertNotIn("unreachable", left_out)

    def check_print(self, pdf):
        sheets = sheets_of(pdf)
        self.check_first_page(sheets[0])
        for sheet in sheets:
            self.assertRegex(sheet, r"P · build 7\.1 · \d{4}-\d\d-\d\d")
        to_read = [sheet for sheet in sheets if "Appendix · P" not in sheet]
        self.assertEqual(to_read, sheets[:len(to_read)])
        self.assertLessEqual(len(to_read), 4)
        self.assertIn("Name and role Accepted or not Date Signature", to_read[-1])
        whole = " ".join(sheets)
        self.assertEqual([band for band in BANDS if not re.search(f"Set PAY to {band}", whole)], [])
        # By outcome, the bands are rows of one table, and the amended minimum is in force.
        outcomes = whole[whole.index("The steps below are those of"):]
        for row in (r"'A' less than 1000.00 12 R", r"'Z' 117 117 R"):
            self.assertIn(row, outcomes)

    def test_it_can_be_read_on_a_screen_and_on_paper(self):
        self.write_reports()
        browser = os.environ.get("CHROMIUM") or shutil.which("chromium")
        done = subprocess.run(
            ["node", Path(__file__).with_name("report_in_browser.js"), self.folder, browser],
            capture_output=True, text=True, timeout=600)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        with firefox(self.folder / "profile") as other:
            for paper in ("A4", "Letter"):
                pdf = self.folder / f"firefox-{paper}.pdf"
                other.print(self.folder / "report.html", pdf, paper)
        for name in ("chromium-A4", "chromium-Letter", "firefox-A4", "firefox-Letter"):
            with self.subTest(name):
                self.check_print(self.folder / f"{name}.pdf")
