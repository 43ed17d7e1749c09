"""`cobeq reconcile`: two systems' files, by key."""
import json
import os
import subprocess

from support import CobeqTest
from parallel.test_replay_files import ascii_record, with_rdw
from traffic import ACCOUNTS, HEADER, TrafficTest, cents, fee_of, groups_of, numbers_of

COPYBOOK = "".join(f"           {line}.\n" for line in (
    "05 LOAN-ID PIC 9(4)", "05 BRANCH PIC XX", "05 BALANCE PIC S9(3)V99", "05 CHANGED PIC X(10)",
    "05 FILLER PIC X(3)"))
# An overpunched sign: { is +0, E is +5, J is -1.
LOANS = ["0001N11000{2026-03-30", "0002N10250E2026-03-31", "0003S20010J2026-03-31"]
TABLE = ("loan_id,branch,balance,changed\n3,S2,-1.01,2026-03-31\n1,N1,100,2026-03-30\n"
         "2,N1,25.05,2026-03-31\n")


def totals_of(found):
    return {(one.get("group"), one.get("field")): (one["legacy"], one["new"], one["difference"])
            for one in found["controlTotals"]}


class ReconcileTest(CobeqTest):
    def setUp(self):
        super().setUp()
        self.write("LOAN.cpy", COPYBOOK)
        self.write("loans.dat", "".join(one.ljust(24) for one in LOANS).encode("cp037"))

    def reconcile(self, table, *arguments, name="new.csv", **options):
        self.write(name, table)
        return self.summary("reconcile", "loans.dat", name, "--layout", "LOAN.cpy", "--key",
                            "LOAN-ID", *arguments, **options)

    def test_an_ebcdic_file_equals_its_ascii_twin_and_its_table(self):
        self.assertEqual(self.reconcile("\r\n".join(LOANS), name="new.txt")["same"], 3)
        self.assertEqual(self.reconcile(TABLE.replace(",", ";").replace(".", ","))["same"], 3)
        found = self.reconcile(TABLE, "--by", "BRANCH")
        self.assertEqual(totals_of(found)[None, "BALANCE"], ("124.04", "124.04", "0.00"))
        self.assertEqual(totals_of(found)['BRANCH = N1', "BALANCE"], ("125.05", "125.05", "0.00"))
        self.assertEqual(found["facts"]["Grain"], "one record for each LOAN-ID")

    def test_changed_missing_extra_and_duplicate_records_are_each_found(self):
        table = TABLE.replace("25.05", "25.06").replace("3,S2", "4,S2") + "1,N1,100,2026-03-30\n"
        found = self.reconcile(table, "--list", "all.jsonl", status=1)
        self.assertEqual(groups_of(found, "kind", "count", "total"), [
            ("value", 1, "0.01"), ("missing", 1, None), ("extra", 1, None), ("duplicate", 1, None)])
        self.assertEqual({one["kind"]: one["given"]["LOAN-ID"]
                          for one in map(json.loads, self.text("all.jsonl"))},
                         {"value": 2, "missing": 3, "extra": 4, "duplicate": 1})
        self.assertEqual(totals_of(found), {(None, None): ("3", "4", "1"),
                                            (None, "BALANCE"): ("124.04", "224.05", "100.01")})

    def text(self, name):
        return (self.folder / name).read_text().splitlines()

    def test_a_key_that_is_newer_on_either_side_is_left_out(self):
        table = TABLE.replace("25.05,2026-03-31", "99.00,2026-04-01")
        found = self.reconcile(table, "--watermark", "CHANGED=2026-03-31")
        self.assertEqual((found["same"], found["leftOut"]), (2, 1))
        self.assertEqual(totals_of(found)[None, "BALANCE"][0], "98.99")
        self.assertEqual(self.reconcile(table, "--watermark", "CHANGED=2020-01-01",
                                        status=1)["compared"], 0)

    def test_no_field_goes_uncompared_in_silence(self):
        table = TABLE.replace("branch", "office")
        self.assertIn("no field for BRANCH", self.reconcile(table, status=2)["error"])
        self.assertEqual(self.reconcile(table, "--map", "office=BRANCH")["same"], 3)
        self.assertEqual(self.reconcile(table, "--ignore", "BRANCH")["facts"]["Not compared"],
                         "BRANCH; office (only in the new file); FILLER")

    def test_without_a_layout_amounts_are_numbers_and_codes_are_text(self):
        self.write("a.csv", "id,zip,due\n1,01234,5.50\n2,99999,7\n")
        self.write("b.jsonl", '{"id": 1, "zip": "1234", "due": 5.5}\n{"id": 2, "zip": "99999"}\n')
        found = self.summary("reconcile", "a.csv", "b.jsonl", "--key", "id", status=1)
        self.assertEqual([(one["field"], one["examples"][0]["record"]) for one in found["groups"]],
                         [("due", 2), ("zip", 1)])

    def test_a_variable_table_is_compared_as_far_as_its_count(self):
        self.write("V.cpy", "       01 R.\n        05 K PIC X.\n        05 N PIC 9.\n"
                   "        05 V PIC 99 OCCURS 0 TO 3 DEPENDING ON N.\n")
        for name, records in (("a", ("A0", "B21122")), ("b", ("B21123", "A0"))):
            self.write(name, b"".join(with_rdw(one.encode("cp037")) for one in records))
        found = self.summary("reconcile", "a", "b", "--layout", "V.cpy", "--key", "K",
                             "--legacy-format", "rdw", "--new-format", "rdw", status=1)
        self.assertEqual(groups_of(found, "field", "total"), [("V(2)", "1")])

    def test_a_blank_line_is_a_record(self):
        self.write("K.cpy", "       01 R.\n        05 K PIC XX.\n        05 V PIC XXX.\n")
        self.write("b.txt", "A1abc\r\nA2def\r\n")
        for blank in ("     ", ""):
            self.write("a.txt", f"A1abc\n{blank}\nA2def\n")
            found = self.summary("reconcile", "a.txt", "b.txt", "--layout", "K.cpy", "--key", "K",
                                 status=1)
            self.assertEqual((found["same"], found["missing"]), (2, 1))

    def test_a_page_has_values_as_text_and_only_when_asked(self):
        table = TABLE.replace("S2", "<script>")
        for more, count in (((), 0), (("--keep-values",), 1),
                            (("--keep-values", "--sensitive", "branch"), 0)):
            self.reconcile(table, "-o", "page.html", *more, status=1)
            page = "".join(self.text("page.html"))
            self.assertEqual((page.count("&lt;script"), page.count("<script")), (count, 0))


class ExclusionTest(TrafficTest):
    def test_an_excluded_rule_excuses_the_decision_s_outputs_alone(self):
        self.decide("exclude", ".", "R1")
        self.write("in.csv", f"id,{HEADER}\n" + "".join(f"{key},B,10,0,70\n" for key in "ABCD"))
        self.write("a.csv", "id,fee,balance,day\nA,0,5.00,2026-03-31\nB,0,5.00,2026-03-30\n"
                   "C,0,5.00,2026-03-30\n")
        self.write("b.csv", "id,fee,balance\nA,9,5.00\nB,9,0.00\nD,0,5.00\n")
        found = self.summary("reconcile", "a.csv", "b.csv", "--suite", ".", "--inputs", "in.csv",
                             "--key", "id", "--ignore", "day", "--date", "day", status=1)
        self.assertEqual(groups_of(found, "kind", "field"),
                         [("value", "balance"), ("missing", None), ("extra", None)])
        self.assertEqual((found["excluded"], found["dates"][0]["last"]), (1, "2026-03-30"))


class BatchTest(TrafficTest):
    """The legacy side is the example's batch program under GnuCOBOL."""

    def reconcile(self, fees, status):
        self.write("fees.csv", "account,fee\n" + "".join(
            f"{one.number},{fees.get(fee_of(one), fee_of(one))}\n"
            for one in ACCOUNTS if fee_of(one) != "0.00"))
        return self.summary(
            "reconcile", "FEEOUT", "fees.csv", "--suite", ".", "--key", "FEE-ACCT-NO", "--layout",
            "FEE-RECORD", "--legacy-format", "fixed:ascii", "--inputs", self.accounts(), "--map",
            "account=FEE-ACCT-NO", status=status)

    def test_the_inputs_name_each_difference_s_rule(self):
        self.write("ACCTIN", b"".join(map(ascii_record, ACCOUNTS)))
        subprocess.run(["cobc", "-x", "-o", "batch", "DDAFEE01.cbl"], cwd=self.folder, check=True,
                       capture_output=True)
        subprocess.run(["./batch"], cwd=self.folder, check=True, capture_output=True,
                       env={**os.environ, "COB_FILE_PATH": str(self.folder)})
        charged = len(numbers_of("R2"))
        self.assertEqual(self.reconcile({}, 0)["same"], charged + len(numbers_of("R4")))
        self.assertEqual(groups_of(self.reconcile({"12.00": "11.99"}, 1), "kind", "rule", "total"),
                         [("value", "R2", cents(-charged))])
        self.decide("amend", ".", "R2", "--then", "MOVE 11.99 TO WS-FEE")
        self.assertEqual(groups_of(self.reconcile({"12.00": "11.99"}, 0)),
                         [("decided", "R2", "fee", charged)])
        self.assertEqual(groups_of(self.reconcile({}, 1)), [("superseded", "R2", "fee", charged)])
