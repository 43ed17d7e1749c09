"""`rules --by-outcome`: its words, and that following its tables gives what GnuCOBOL gives."""
import csv
import itertools
import json
import re
import subprocess
import unittest
from decimal import ROUND_HALF_UP, Decimal

from support import CobeqTest

DATA = """01 OLD-RATE PIC 9V99 VALUE 1.25. 01 NEW-RATE PIC 9V99 VALUE 1.50.
01 W PIC 9(5)V99 VALUE 0. 01 UNUSED PIC 9.
01 FACTORS VALUE '112233'. 05 FACTOR PIC 99 OCCURS 3.
"""
FIELDS = """01 L. 05 FROM-DATE PIC 9(8). 05 UNITS PIC 99. 05 KIND PIC X.
05 RC PIC XX. 05 PAY PIC 9(5)V99.
"""
PRICER = """MAIN. MOVE '00' TO RC MOVE 0 TO PAY
IF UNITS > 90 MOVE '10' TO RC GOBACK END-IF
IF FROM-DATE > 20200930 PERFORM CARE-21 THRU CARE-21-EXIT
ELSE IF FROM-DATE > 20190930 PERFORM CARE-20 ELSE PERFORM CARE-21 THRU CARE-21-EXIT.
IF KIND = 'Z' NEXT SENTENCE ELSE MOVE 1 TO UNUSED.
MOVE W TO PAY MOVE 0 TO W GOBACK.
*> ======================
*> Continuous home
*> care, from October
*> MOVE 5 TO OLD-RATE
CARE-21. IF KIND = 'C' IF UNITS < 8 MOVE '20' TO RC GO TO CARE-21-EXIT.
*> By the unit
COMPUTE W ROUNDED = UNITS * NEW-RATE + 3.
CARE-21-EXIT. EXIT.
CARE-20. COMPUTE W ROUNDED = (UNITS * OLD-RATE) + 2.
"""


def program(procedure, data=DATA, head="", name="P"):
    return f"""       >>SOURCE FREE
IDENTIFICATION DIVISION. PROGRAM-ID. {name}.
{head or 'DATA DIVISION.'} WORKING-STORAGE SECTION.
{data}LINKAGE SECTION.
{FIELDS}PROCEDURE DIVISION USING L.
{procedure}"""


def holds(value, cell):
    """Reads a cell as a person would."""
    def one(words):
        relation, bound = re.fullmatch(r"(\D*?) ?('.*'|[\d.-]+)", words).groups()
        bound = bound.strip("'") if bound[0] == "'" else Decimal(bound.replace("-", ""))
        return {"": value == bound, "not": value != bound, "after": value > bound,
                "more than": value > bound, "at least": value >= bound, "up to": value <= bound,
                "at most": value <= bound, "less than": value < bound}[relation]
    return cell == "any" or all(map(one, cell.split(" and ")))


def follow(reading, name, given):
    """The value of an outcome, by its steps from top to bottom."""
    outcome = next(one for one in reading["outcomes"] if one["name"] == name)
    value = Decimal(0)
    for step in outcome["steps"]:
        for row in step["rows"]:
            cells = dict(zip(step["columns"], row["cells"], strict=True))
            rest = cells.get("And when", cells.get("When", "")).replace("in any case", "")
            sentences = outcome["when"] + step["when"] + re.split(r" and (?=[A-Z])", rest)
            tests = [one.split(" is ") for one in sentences if one]
            tests += [pair for pair in cells.items() if pair[0] in given]
            if not all(holds(given[subject], cell) for subject, cell in tests):
                continue
            formula = re.match(r"Set \S+ to (.*?)(, rounded)?$", step["action"])[1]
            words = [cells[word] if word in "ab" else word
                     for word in re.findall(r"[\w.'-]+|[×+]", formula)]
            terms = [given[word] if word in given else follow(reading, word, given) if word == "W"
                     else 0 if word == "zero" else word for word in words]
            value = terms[0] if len(terms) == 1 else (
                terms[0] * Decimal(terms[2]) + Decimal(terms[4]))
    return value


class OutcomesTest(CobeqTest):
    def read(self, *parts, options=("--by-outcome",), **more):
        self.write("P.cbl", program(*parts, **more))
        return self.summary("rules", "P.cbl", *options)["decisions"][0]["reading"]

    def test_following_the_tables_gives_what_gnucobol_gives(self):
        reading = self.read(PRICER)
        dates = (20190930, 20191001, 20200930, 20201001)
        cases = list(itertools.product(dates, (7, 8, 90, 91), "CZ"))
        calls = "".join(f"MOVE '{date}{units:02}{kind}' TO L CALL 'P' USING L DISPLAY RC PAY\n"
                        for date, units, kind in cases)
        self.write("M.cbl", "       >>SOURCE FREE\nIDENTIFICATION DIVISION. PROGRAM-ID. M. DATA "
                   f"DIVISION. WORKING-STORAGE SECTION.\n{FIELDS}"
                   f"PROCEDURE DIVISION.\n{calls}GOBACK.")
        lines = subprocess.run(["cobc", "-xj", "M.cbl", "P.cbl"], cwd=self.folder, check=True,
                               capture_output=True, text=True).stdout.split()
        for (date, units, kind), line in zip(cases, lines, strict=True):
            given = {"FROM-DATE": date, "UNITS": units, "KIND": kind}
            pay = Decimal(follow(reading, "PAY", given)).quantize(Decimal("0.01"), ROUND_HALF_UP)
            self.assertEqual((follow(reading, "RC", given).strip("'"), pay),
                             (line[:2], Decimal(line[2:])), given)

    def test_siblings_share_a_table_and_plumbing_is_counted(self):
        reading = self.read(PRICER)
        self.assertEqual([one["name"] for one in reading["outcomes"]], ["RC", "PAY", "W"])
        step, = reading["outcomes"][2]["steps"]
        self.assertEqual(step["action"], "Set W to UNITS × a + b, rounded")
        self.assertIn(["after 2019-09-30 and up to 2020-09-30", "1.25", "2"],
                      [[row["cells"][1], *row["cells"][-2:]] for row in step["rows"]])
        self.assertEqual(sum(reading["counts"].values()), self.summary("rules", "P.cbl")["rules"])
        self.assertEqual(reading["counts"]["unseen"], 1)
        text = self.cobeq("rules", "P.cbl", "--by-outcome").stdout
        for plumbing in ("Go on", "Carry out", "UNUSED"):
            self.assertNotIn(plumbing, text)

    def test_comments_are_quoted_and_searched(self):
        found = self.read(PRICER, options=("--find", "HOME CARE continuous unit"))["outcomes"]
        self.assertEqual((found[-1]["name"], found[-1]["comments"],
                          found[-1]["steps"][0]["comments"]),
                         ("W", ["Continuous home care, from October"], ["By the unit"]))
        self.assertNotIn("PAY", [one["name"] for one in found])
        self.assertIn("no outcome has those words",
                      self.cobeq("rules", "P.cbl", "--find", "respite").stdout)

    def test_a_constant_table_and_csv(self):
        reading = self.read("COMPUTE PAY = FACTOR(UNITS) "
                            "IF KIND = 'A' MOVE '=1' TO RC ELSE MOVE '@A' TO RC.",
                            options=("--csv", "tables.csv"))
        self.assertEqual(reading["constants"][0]["rows"], [["1", "11"], ["2", "22"], ["3", "33"]])
        with open(self.folder / "tables.csv", encoding="utf-8-sig", newline="") as file:
            rows = list(csv.reader(file))
        self.assertIn(["P", "FACTOR", "2", "22"], rows)
        self.assertIn(["P", "RC", "Set RC to a", "", "“A”", "“=1”", "R2"], rows)
        self.cobeq("rules", "P.cbl", "--csv", "P.cbl", status=2)

    def test_not_found_names_its_file(self):
        head = """ENVIRONMENT DIVISION. INPUT-OUTPUT SECTION. FILE-CONTROL.
            SELECT RATES ASSIGN TO RATES INDEXED ACCESS RANDOM RECORD KEY K.
            DATA DIVISION. FILE SECTION. FD RATES. 01 R. 05 K PIC X."""
        reading = self.read("""OPEN INPUT RATES MOVE KIND TO K
            READ RATES INVALID KEY MOVE '30' TO RC END-READ
            EXEC SQL SELECT A INTO :W FROM PLANS WHERE B = :KIND END-EXEC
            IF SQLCODE = 100 MOVE '31' TO RC.""", DATA + "EXEC SQL INCLUDE SQLCA END-EXEC.\n", head)
        text = json.dumps(reading["outcomes"][0], ensure_ascii=False)
        self.assertIn("RATES has no record with that key", text)
        self.assertIn("the answer to SQL SELECT PLANS is “not found”", text)
        self.cobeq("generate", "P.cbl", "--effort", 0)
        self.cobeq("report", ".", "-o", "all.csv")
        self.assertIn("RATES has no record with that key", (self.folder / "all.csv").read_text())

    def test_a_paragraph_that_is_performed_from_many_places_is_told_once(self):
        performs = "".join(f"IF UNITS = {units} PERFORM REFUSE END-IF\n"
                           for units in (1, 3, 5, 7, 9))
        code, part = self.read(performs + "GOBACK.\nREFUSE. MOVE '99' TO RC"
                               + " MOVE 1 TO UNUSED" * 12 + ".")["outcomes"]
        self.assertIn("the part REFUSE is carried out", code["steps"][0]["when"][0])
        self.assertEqual([row["cells"] for row in part["steps"][0]["rows"]],
                         [[one] for one in "13579"])

    def actions(self, name, procedure):
        outcome, = [one for one in self.read(procedure)["outcomes"] if one["name"] == name]
        return [(step["action"], outcome["when"] + step["when"] + step["columns"]
                 + [cell for row in step["rows"] for cell in row["cells"]])
                for step in outcome["steps"]]

    def test_a_called_program_sets_its_argument(self):
        self.assertEqual(self.actions("PAY", """MOVE 0 TO PAY CALL 'Q' USING UNITS PAY GOBACK.
            IDENTIFICATION DIVISION. PROGRAM-ID. Q. DATA DIVISION. LINKAGE SECTION.
            01 N PIC 99. 01 X PIC 9(5)V99. PROCEDURE DIVISION USING N X. COMPUTE X = N * 2.
            END PROGRAM Q. END PROGRAM P.""")[-1], ("Set PAY to UNITS × 2", []))

    def test_two_values_of_one_item_are_told_apart(self):
        (_, words), = self.actions("RC", """MOVE UNITS TO W IF W > 5 MOVE '01' TO RC END-IF
            MOVE PAY TO W IF W > 5 MOVE '02' TO RC.""")
        self.assertEqual(words[-4:], ["W (before its last step) is more than 5", "'01'",
                                      "W is more than 5", "'02'"])
        (_, words), = self.actions("RC", """MOVE 1 TO UNUSED IF FACTOR(UNUSED) + UNITS > 50
            MOVE 2 TO UNUSED IF FACTOR(UNUSED) + UNITS > 10 MOVE '01' TO RC.""")
        self.assertEqual([re.search(r"\d+$", one)[0] for one in words], ["50", "10"])

    def test_a_loop_comes_before_what_follows_it(self):
        steps = self.actions("PAY", """AGAIN. IF UNITS > 9 GO TO DONE.
            ADD 1 TO UNITS ADD 7 TO PAY GO TO AGAIN. DONE. MULTIPLY 2 BY PAY.""")
        self.assertEqual([action for action, _ in steps],
                         ["Add 7 to PAY, on each pass", "Multiply PAY by 2"])
        self.assertEqual(self.actions("PAY", """PERFORM 3 TIMES ADD 7 TO PAY
            IF KIND = 'A' GOBACK END-IF END-PERFORM MULTIPLY 2 BY PAY."""), [
            ("Add 7 to PAY, on each pass (Repeat the next steps 3 times)", []),
            ("Multiply PAY by 2", ["the loop before it has run to its end"])])


if __name__ == "__main__":
    unittest.main()
