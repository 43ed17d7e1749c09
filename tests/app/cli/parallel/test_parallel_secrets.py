"""Sensitive values in a parallel run: neither they nor their copies are shown, or pass unseen."""
import json

from deciding import WHO
from support import CobeqTest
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
