"""Sensitive values in a parallel run: neither they nor their copies are shown, or pass unseen."""
import json

from deciding import WHO
from small_programs import SmallProgramTest
from support import CobeqTest, python
from traffic import groups_of

SECRET = "987654321"
PROGRAM = "".join(f"       {line}\n" for line in (
    "IDENTIFICATION DIVISION.", "PROGRAM-ID. PAY.", "DATA DIVISION.", "LINKAGE SECTION.",
    "01  REQ.", "    05  TAX-ID PIC X(9).", "    05  MEMO   PIC X(20).",
    "    05  GROSS  PIC S9(7)V99.", "01  RES.", "    05  NET    PIC S9(7)V99.",
    "    05  NOTE-OUT PIC X(20).", "PROCEDURE DIVISION USING REQ RES.",
    "    MOVE MEMO TO NOTE-OUT", "    IF TAX-ID = SPACES", "        COMPUTE NET = GROSS * 0.5",
    "    ELSE", "        COMPUTE NET = GROSS - 10", "    END-IF", "    GOBACK."))


class ReplaySecretsTest(CobeqTest):
    def setUp(self):
        super().setUp()
        self.write("PAY.cbl", PROGRAM)
        self.write("cobeq.toml", '[[decision]]\nname = "PAY"\nsource = "PAY.cbl"\n'
                   'sensitive = ["TAX-ID", "NET"]\n')
        self.cobeq("generate")

    def replay(self, memo, net, *more, status):
        self.write("in.jsonl", json.dumps({"TAX-ID": SECRET, "MEMO": memo, "GROSS": "123.45"}))
        self.write("new.jsonl", json.dumps({"NET": net, "NOTE-OUT": memo}))
        return self.cobeq("replay", ".", "--inputs", "in.jsonl", "--results", "new.jsonl", *more,
                          status=status)

    def test_a_triage_of_hidden_values_holds_for_its_own_run_alone(self):
        [group] = json.loads(self.replay("x", "113.46", "--json", status=1).stdout)["groups"]
        self.cobeq("triage", ".", group["id"], "--as", "legacy-wrong", *WHO)
        self.cobeq("sign-off", ".", *WHO)
        self.cobeq("triage", ".")
        for net in ("999.99", "113.46"):
            self.assertNotIn(group["id"], self.replay("x", net, status=1).stdout)
            self.cobeq("sign-off", ".", *WHO)
            self.cobeq("triage", ".", status=1)

    def test_a_copy_is_in_no_seed_and_no_promoted_record(self):
        self.replay("SSN " + SECRET, "1", "--promote", "p.jsonl", "--seeds", "s.jsonl", status=1)
        self.assertEqual(self.read_json("p.jsonl")["given"], {"GROSS": "123.45"})
        self.assertEqual(self.read_json("s.jsonl"), {"GROSS": "123.45"})

    def test_a_bad_record_is_not_quoted(self):
        done = self.replay(f"SSN {SECRET} is much too long", "1", "--list", "l.jsonl", status=2)
        self.assertIn("record 1: MEMO", done.stderr)
        self.assertNotIn(SECRET, done.stdout + done.stderr + str(self.read_json("l.jsonl")))

    def assert_causes_hide_them(self, memo, *mistakes):
        """The net pay of 4,721.13 is 4,711.13."""
        self.write("in.jsonl", "".join(
            json.dumps({"TAX-ID": tax, "MEMO": memo.format(tax), "GROSS": "4721.13"}) + "\n"
            for tax in ("123450000", SECRET, SECRET, SECRET, "555550000")))
        for mistake in mistakes:
            service = python(self.write("service.py", f"""import decimal, json, sys
for line in sys.stdin:
    given, more = json.loads(line), {{}}
    tax, note, gross = given["TAX-ID"], given["MEMO"], decimal.Decimal(given["GROSS"])
    net = gross - 10 if tax else (gross / 2).quantize(gross, decimal.ROUND_DOWN)
    {mistake}
    print(json.dumps({{"NET": str(net), "NOTE-OUT": note, **more}}), flush=True)
"""))
            for options in ((), ("--keep-values",)):
                with self.subTest(mistake, options=options):
                    replay = ("replay", ".", "--inputs", "in.jsonl", "--command", service, *options)
                    text = self.cobeq(*replay, status=1)
                    summary = self.summary(*replay, status=1)
                    self.assertTrue(summary["causes"])
                    shown = [text.stdout, text.stderr, json.dumps(summary),
                             self.cobeq("report", ".", status=1).stdout,
                             *(path.read_text() for path in self.folder.glob("results/*"))]
                    for one in shown:
                        self.assertNotRegex(one, f"{SECRET[:-1]}|123450000|555550000|471[12].13")

    def test_no_cause_shows_or_stores_one(self):
        self.assert_causes_hide_them(
            "x", "net += 1", f"net += tax == '{SECRET}'", "net += tax[:3] == '987'", "note = tax",
            f"if tax == '{SECRET}': print('bad', tax, flush=True); continue",
            f"if tax == '{SECRET}': more = {{'$error': 'no ' + tax}}")

    def test_no_cause_shows_or_stores_a_copy(self):
        self.assert_causes_hide_them("SSN {}", "net += 1", f"net += tax == '{SECRET}'",
                                     f"note += '!' * ('{SECRET}' in note)")

    def test_a_cause_says_that_there_was_no_answer_without_quoting_the_target(self):
        self.write("in.jsonl", json.dumps({"TAX-ID": SECRET, "MEMO": "x", "GROSS": "1.00"}))
        text = self.cobeq("replay", ".", "--inputs", "in.jsonl", "--command", "sed -u s/^/bad/",
                          status=1).stdout
        self.assertRegex(text, r"^PAY P1: \w")
        self.assertNotIn(SECRET, text)

    def test_no_recorded_value_of_a_cause_is_stored_unasked(self):
        self.write("in.jsonl", json.dumps({"TAX-ID": SECRET, "MEMO": "Jo Doe", "GROSS": "4721.13"}))
        service = python(self.write("service.py", """import decimal, json, sys
for line in sys.stdin:
    given = json.loads(line)
    gross = decimal.Decimal(given["GROSS"])
    net = gross - 10 if given["TAX-ID"] else (gross / 2).quantize(gross, decimal.ROUND_DOWN)
    print(json.dumps({"NET": str(net), "NOTE-OUT": given["MEMO"].replace("Doe", "")}), flush=True)
"""))
        self.cobeq("replay", ".", "--inputs", "in.jsonl", "--command", service, status=1)
        [stored] = self.folder.glob("results/*")
        self.assertNotRegex(stored.read_text(), "Doe|4721.13")


class CauseSecretsTest(SmallProgramTest):
    def shown(self, answer, *records):
        self.write("in.jsonl", "".join(json.dumps(one) + "\n" for one in records))
        summary = self.summary("replay", "out", "--inputs", "in.jsonl", "--command",
                               self.target(answer), status=1)
        self.assertTrue(summary["causes"])
        return json.dumps(summary["causes"])

    def test_a_date_in_parts_is_hidden_with_any_of_them(self):
        fields = ("BIRTH-DATE. 10 BIRTH-YYYY PIC 9(4).\n"
                  "           10 BIRTH-MM PIC 99. 10 BIRTH-DD PIC 99", "FEE PIC 99")
        records = [{"BIRTH-YYYY": year, "BIRTH-MM": 3, "BIRTH-DD": day}
                   for year, day in ((1975, 27), (1991, 14))]
        for secret in ("BIRTH-DATE", "BIRTH-DD"):
            with self.subTest(secret):
                self.generate(fields, ("MOVE 1 TO FEE", "IF BIRTH-DATE < '19500101'",
                                       "MOVE 2 TO FEE END-IF"), toml=f'sensitive = ["{secret}"]',
                              more=("--update",) if secret == "BIRTH-DD" else ())
                shown = self.shown("{'FEE': 9 if (g['BIRTH-YYYY'], g['BIRTH-DD']) == (1975, 27) "
                                   "else 1 + (g['BIRTH-YYYY'] < 1950)}", *records)
                self.assertNotRegex(shown, r"1975-?\d\d-?27|1991-?03-?14")

    def test_the_doubt_about_an_answer_is_told_without_its_values(self):
        """The mainframe makes 47,100 of it, and GnuCOBOL 47,113."""
        self.generate(("SALARY PIC 9(5)", "BAND PIC 9(5)"), ("COMPUTE BAND = SALARY / 100 * 100",),
                      toml='sensitive = ["SALARY", "BAND"]', dialect="ibm")
        shown = self.shown("{'BAND': g['SALARY'] // 100 * 100 + (g['SALARY'] == 47113)}",
                           {"SALARY": 47113})
        self.assertIn("restsOn", shown)
        self.assertNotRegex(shown, "47100|47113")


class ReconcileSecretsTest(CobeqTest):
    def test_a_copy_is_in_no_total_group_or_example(self):
        copied = f"id,tax,memo,amount\n1,{SECRET},SSN {SECRET},{SECRET}.00\n"
        plain = "id,tax,memo,amount\n1,none,none,0.00\n"
        lacking = "id,memo,amount\n1,none,0.00\n"
        for legacy, new, more in ((copied, plain, ()), (plain, copied, ()), (lacking, copied, ()),
                                  (copied, plain, ("--ignore", "tax"))):
            with self.subTest((legacy, more)):
                self.write("a.csv", legacy)
                self.write("b.csv", new)
                found = self.summary("reconcile", "a.csv", "b.csv", "--key", "id", "--by", "memo",
                                     "--sensitive", "tax", *more, status=1)
                self.assertIn(("amount", None), groups_of(found, "field", "total"))
                self.assertNotIn(SECRET, json.dumps(found))
