"""Passwords, sensitive values and single records' amounts stay out of what is kept."""
import json

from deciding import WHO
from small_programs import SmallProgramTest, cobol, program
from support import CobeqTest
from traffic import groups_of

PASSWORD = "hunter2xyz"


def kept_in(folder):
    return "".join(path.read_text() for path in folder.rglob("*") if path.is_file())


class CommandTest(SmallProgramTest):
    def test_no_spelling_of_a_password_is_kept(self):
        self.generate()
        self.target('{"FEE": 12 if g["BAL"] < 1500 else 0}')
        for command, shown in (
                ("DB_PASS=@ python3 t.py", "DB_PASS=*** python3 t.py"),
                ("env A='x @' B=$(echo @) python3 t.py", "env A=*** B=*** python3 t.py"),
                ("export A=@; python3 t.py @", "export A=***; python3 t.py ***"),
                ("python3 t.py --password @ --pw=@ -p@ -Dx=@",
                 "python3 t.py --password *** --pw=*** -p*** -D***"),
                ("python3 t.py db2://me:@\\x/y -H 'Authorization: Bearer @' \"Uid=me;Pwd=@\"",
                 "python3 t.py *** -H *** ***"),
                ("python3 t.py --token --@ @=1 # @", "python3 t.py --token *** *** ***"),
                ("python3 t.py @ 2>/dev/null", "python3 t.py *** 2>/dev/null"),
                ("sh -c 'X=@ python3 t.py'", "sh -c ***"),
                ("cat > /dev/null <<E\n@\nE\npython3 t.py", "cat > /dev/null ***")):
            with self.subTest(command):
                self.cobeq("run", "out", "--command", command.replace("@", PASSWORD))
                self.assertEqual(self.read_json("out/results/P.run.json")["target"], shown)

    def test_nor_is_its_echo_by_any_command(self):
        self.generate()
        self.write("in.jsonl", '{"BAL": 10}')
        for answer in ('{"$error": "x" * 180 + sys.argv[1].split(":")[2]}', '{"FEE": sys.argv[1]}',
                       "sys.argv[1]", '{"FEE": 12, "$" + sys.argv[1]: 1}'):
            command = ("--command", f"{self.target(answer)} db://me:{PASSWORD}")
            self.cobeq("run", "out", *command, "--junit", "out/junit.xml", status=1)
            self.cobeq("confirm", "out", *command, status=1)
            self.cobeq("fuzz", "out", *command, "--runs", 20, status=1)
            self.cobeq("replay", "out", "--inputs", "in.jsonl", *command, "--keep-values", status=1)
            self.cobeq("sign-off", "out", *WHO)
            self.cobeq("report", "out", "-o", "out/r.html", status=1)
            self.assertNotIn(PASSWORD[:6], kept_in(self.folder / "out"))

    def test_nor_can_it_be_tried_against_the_id_of_a_group(self):
        self.generate()
        self.write("in.jsonl", '{"BAL": 10}')
        command = self.target('{"FEE": sys.argv[1]}') + " " + PASSWORD
        first, second = (groups_of(self.summary("replay", "out", "--inputs", "in.jsonl",
                                                "--command", command, status=1), "id")
                         for _ in range(2))
        self.assertNotEqual(first, second)


class CopiesTest(SmallProgramTest):
    def shown(self, given, answer, *sensitive):
        self.write("in.jsonl", json.dumps(given))
        done = self.cobeq("replay", "out", "--inputs", "in.jsonl", "--command", self.target(answer),
                          "--sensitive", ",".join(sensitive), "--keep-values", "--list", "kept/l",
                          "--promote", "kept/p", "--seeds", "kept/s", "-o", "kept/r.md", status=1)
        return done.stdout + done.stderr + kept_in(self.folder / "kept")

    def test_whatever_the_program_copies_it_to(self):
        self.write("PASS.cbl", program(["A PIC X(3)", "B PIC X(3)"], ["MOVE A TO B"], name="PASS"))
        copies = ["O-CUT PIC XX", "O-ED PIC 9B9B9", "O-PK PIC 9(5) COMP-3", "O-STR PIC X(5)",
                  "O-REV PIC XXX", "O-GRP PIC XXX", "O-ROW PIC XXX", "O-CALL PIC XXX"]
        self.generate(
            ["CVV PIC 999", "AMT PIC 9(4)", *copies, "O-AMT PIC 9(4)"],
            ["MOVE CVV TO O-CUT O-ED G-CVV A", "COMPUTE O-PK = CVV", "MOVE AMT TO G-AMT",
             "MOVE SPACES TO O-STR", "STRING 'K' CVV DELIMITED SIZE INTO O-STR",
             "MOVE FUNCTION REVERSE(A) TO O-REV", "MOVE G TO H", "MOVE H-CVV TO O-GRP",
             "MOVE H-AMT TO O-AMT", "MOVE 2 TO I", "MOVE A TO ROW(I)", "MOVE ROW(2) TO O-ROW",
             "CALL 'PASS' USING AB", "MOVE B TO O-CALL", "DISPLAY 'CARD ' CVV",
             "CALL 'AUDIT' USING BY CONTENT O-GRP"],
            ["01  G.", "    05 G-CVV PIC 999.", "    05 G-AMT PIC 9(4).", "01  H.",
             "    05 H-CVV PIC XXX.", "    05 H-AMT PIC 9(4).", "01  I PIC 9.", "01  T.",
             "    05 ROW PIC XXX OCCURS 3.", "01  AB.", "    05 A PIC XXX.", "    05 B PIC XXX."])
        answer = '{"$calls": [{"call": "CALL AUDIT"}], "$display": ["CARD %d" % (g["CVV"] + 1)]}'
        for name in ("CVV", "O-GRP"):
            shown = self.shown({"CVV": 739, "AMT": 5151}, answer, name)
            listed = map(json.loads, (self.folder / "kept/l").read_text().splitlines())
            self.assertEqual({one["field"]: one["expected"] for one in listed},
                             {**{one.split()[0]: "***" for one in copies}, "O-AMT": 5151,
                              "$display[0]": "***", "$calls[0].arg1": "***"})
            self.assertNotRegex(shown, r"\b(739|740)\b")

    def test_a_sum_that_it_is_a_term_of_but_not_the_other_terms(self):
        self.generate(["PIN PIC 999", "AMT PIC 9(4)", "O-ADD PIC 999", "O-SUB PIC S999",
                       "O-SUM PIC 9(4)", "O-AMT PIC 9(4)"],
                      ["MOVE 0 TO O-ADD O-SUB", "ADD PIN TO O-ADD", "SUBTRACT PIN FROM O-SUB",
                       "ADD PIN AMT GIVING O-SUM", "MOVE AMT TO O-AMT"])
        answer = '{"O-ADD": 0, "O-SUB": 0, "O-SUM": 0, "O-AMT": 0}'
        shown = self.shown({"PIN": 731, "AMT": 5000}, answer, "PIN")
        self.assertNotRegex(shown, r"\b5?731\b")
        self.assertIn("expected 5000", shown)

    def test_a_key_that_is_made_of_it(self):
        self.generate(["SSN PIC 9(9)", "PIN PIC 999", "DONE PIC X"],
                      ["IF SSN = PIN MOVE 'N' TO DONE ELSE MOVE 'Y' TO DONE END-IF"])
        given = {"SSN": 78051120, "PIN": 731, "seen78051120": 1}
        answer = '{"DONE": "Y", "$x%d" % g["SSN"]: 1, "$pin%d" % g["PIN"]: 1, "$debug": 1}'
        shown = self.shown(given, answer, "SSN", "PIN") + kept_in(self.folder / "out/results")
        self.assertNotRegex(shown, "78051120|pin731")
        self.assertIn("$debug", shown)
        self.write("in.jsonl", json.dumps({**given, "expect": {"x78051120": 1}}))
        done = self.cobeq("replay", "out", "--inputs", "in.jsonl", "--sensitive", "SSN", status=2)
        self.assertNotIn("78051120",
                         done.stdout + done.stderr + kept_in(self.folder / "out/results"))

    def test_the_column_that_it_comes_from_or_goes_to(self):
        self.generate(["DONE PIC X"],
                      ["EXEC SQL SELECT SECRET_NO INTO :PIN FROM CARDS END-EXEC", "MOVE PIN TO W",
                       "EXEC SQL INSERT INTO LOG (CODE_NO) VALUES (:W) END-EXEC",
                       "MOVE 'Y' TO DONE"], ["01  PIN PIC XXX.", "01  W PIC XXX."])
        given = {"$replies": {"SQL SELECT CARDS": [{"SECRET_NO": "Q7Z"}]}}
        calls = '[{"call": "SQL SELECT CARDS"}, {"call": "SQL INSERT LOG", "CODE_NO": ""}]'
        shown = self.shown(given, '{"DONE": "Y", "$calls": %s}' % calls, "PIN")
        self.assertIn("CODE_NO", shown)
        self.assertNotIn("Q7Z", shown)

    def test_whatever_the_new_system_makes_of_it(self):
        self.generate(["SSN PIC 9(9)", "NM PIC X(12)", "NOTE-OUT PIC X(20)"],
                      ["IF SSN = 0 OR NM = SPACES MOVE 'NO' TO NOTE-OUT",
                       "ELSE MOVE 'OK' TO NOTE-OUT END-IF"])
        given = {"SSN": 78051120, "NM": "Winterbottom"}
        for copy in ('"078-05-1120"', '"XXX-XX-1120"', '"Mr WINTERBO"', "1120", '{"078051120": 1}',
                     '{"hex": "f0f7f8f0f5"}', '"0 7 8 0 5 1"'):
            with self.subTest(copy):
                shown = self.shown(given, '{"NOTE-OUT": %s}' % copy, "SSN", "NM")
                self.assertIn('expected "OK", got "***"', shown)
        self.assertIn('got "4321"', self.shown(given, '{"NOTE-OUT": "4321"}', "SSN", "NM"))


class KeysTest(CobeqTest):
    def test_keys_inside_a_sensitive_field_and_keys_that_copy_one(self):
        def record(amount, more):
            return {"id": 1, "tax": "555001234", "bal": [{"Smith": {"078051120": amount}, **more}],
                    "paid": {"555-00-1234": {"sum": amount}, "all": amount}}

        self.write("a.jsonl", json.dumps(record(1, {})))
        self.write("b.jsonl", json.dumps(record(2, {"Jones": 1})))
        found = self.summary("reconcile", "a.jsonl", "b.jsonl", "--key", "id", "--sensitive",
                             "bal,tax", "--list", "l.jsonl", status=1)
        self.assertEqual(sorted(groups_of(found, "field")),
                         [("bal",), ("paid.***",), ("paid.all",)])
        self.assertNotRegex(json.dumps(found) + (self.folder / "l.jsonl").read_text(),
                            "Smith|Jones|078051120|00-?1234")

    def test_a_field_that_is_cut_from_one_has_no_total(self):
        self.write("a.csv", "id,pay,cut\n1,87654.32,7654.32\n")
        done = self.cobeq("reconcile", "a.csv", "a.csv", "--key", "id", "--sensitive", "pay")
        self.assertNotIn("7654", done.stdout)

    def test_a_view_of_a_later_row(self):
        self.write("R.cpy", cobol("01  R.", "    05 ID-NO PIC X.", "    05 T.",
                                  "    10 PIN PIC XX OCCURS 2.", "    05 V REDEFINES T.",
                                  "    10 FILLER PIC XX.", "    10 SECOND PIC XX."))
        self.write("a.txt", "1AAQQ")
        self.write("b.txt", "1AAZZ")
        done = self.cobeq("reconcile", "a.txt", "b.txt", "--layout", "R.cpy", "--key", "ID-NO",
                          "--sensitive", "PIN", "--ignore", "PIN(2)", status=1)
        self.assertNotRegex(done.stdout, "QQ|ZZ")


class TotalsTest(CobeqTest):
    def kept(self, legacy, new, *more):
        """The differences' totals, and the groups whose balance has a control total."""
        for name, rows in (("a.csv", legacy), ("b.csv", new)):
            self.write(name, "id,at,bal\n" + "".join(
                f"{key},{row[0]},{row[1:]}.00\n" for key, row in enumerate(rows.split())))
        self.cobeq("reconcile", "a.csv", "b.csv", "--key", "id", "-o", "r.json", *more,
                   status=int(legacy != new))
        run = self.read_json("r.json")
        return ([one for one in groups_of(run, "total", "gross") if any(one)],
                [one.get("group", "all")[-1] for one in run["controlTotals"] if "field" in one])

    def test_no_figure_is_that_of_one_record(self):
        self.assertEqual(self.kept("A1 A2 A3", "A9 A2 A3"), ([], []))
        self.assertEqual(self.kept("A1 A2 A3", "A1 A2"), ([], []))
        self.assertEqual(self.kept("A0 A0 A3", "A0 A0 A3"), ([], []))
        self.assertEqual(self.kept("A1 A2 A3", "A9 A2 A3", "--keep-values"),
                         ([("8.00", "8.00")], ["l"]))
        self.assertEqual(self.kept("A1 A2 A3", "A2 A4 A3"), ([("3.00", "3.00")], ["l"]))

    def test_nor_follows_from_two_figures(self):
        self.assertEqual(self.kept("A1 A2 A9", "A2 A4 A3"), ([("-3.00", None)], ["l"]))
        self.assertEqual(self.kept("A1 A2 A3", "A2 A4"), ([("3.00", "3.00")], []))
        rows = "A1 B2 B3 C4 C5 C6"
        self.assertEqual(self.kept(rows, rows, "--by", "at"), ([], ["l", "C"]))
        self.assertEqual(self.kept(rows + " A7", rows + " A7", "--by", "at"),
                         ([], ["l", "A", "B", "C"]))


class ReplayTotalsTest(SmallProgramTest):
    def test_an_amendment_a_group_and_a_date_of_one_record(self):
        self.generate(["BAL PIC 9(5)", "BORN PIC 9(8)", "FEE PIC 9(5)"],
                      ["IF BORN < 19700101 MOVE BAL TO FEE", "ELSE MOVE 0 TO FEE END-IF"],
                      toml='dates = { BORN = "YYYYMMDD" }')
        self.cobeq("amend", "out", "R1", "--then", "MOVE 0 TO FEE", *WHO)
        self.write("in.jsonl", '{"BAL": 54321, "BORN": 19610203}')
        done = self.cobeq("replay", "out", "--inputs", "in.jsonl", "--command",
                          self.target('{"FEE": 0}'))
        self.assertIn("FEE by -54321", done.stdout)
        self.assertNotRegex(self.cobeq("report", "out").stdout, "54321|1961-02-03")
