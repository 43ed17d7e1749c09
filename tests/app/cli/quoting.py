"""A fee of a few rules with its suite generated, and a rewrite of it to put mistakes into."""
import json
import shutil
import subprocess
import tempfile
from decimal import ROUND_DOWN, Decimal
from pathlib import Path

from small_programs import program
from support import COBEQ, CobeqTest, python

SUITE = "fixtures/P.fixtures.json"
EVIDENCE = "results/P.fuzz.json"
CONFIGURATION = '[[decision]]\nname = "P"\nsource = "P.cbl"\n'
PROGRAM = program(
    ("AMOUNT PIC 9(5)V99", "STATE-CD PIC XX", "START-DATE PIC 9(8)", "PLAN-CD PIC X",
     "FEE PIC 9(4)V99", "POSTAGE PIC 99V99"),
    ("COMPUTE FEE = AMOUNT * 0.02",
     "IF STATE-CD = 'OH' OR 'KY'", "    ADD 5 TO FEE", "END-IF ",
     "IF START-DATE < 20150101", "    ADD 7 TO FEE", "END-IF ",
     "EVALUATE PLAN-CD", "    WHEN 'A' MOVE 1 TO POSTAGE", "    WHEN 'B' MOVE 2 TO POSTAGE",
     "    WHEN OTHER MOVE 3 TO POSTAGE", "END-EVALUATE "))
SERVICE = """import datetime, json, os, signal, sys, time
from decimal import ROUND_DOWN, Decimal
seen = {}
log = open("requests.jsonl", "a", buffering=1)
for line in sys.stdin:
    log.write(line)
    given = json.loads(line)
    amount, start = Decimal(given["AMOUNT"]), given["START-DATE"]
    state, plan = given["STATE-CD"], given["PLAN-CD"]
    fee = (amount * Decimal("0.02")).quantize(Decimal("0.01"), ROUND_DOWN)
    fee += 5 if state in ("OH", "KY") else 0
    fee += 7 if start < 20150101 else 0
    postage = 1 if plan == "A" else 2 if plan == "B" else 3
    MISTAKE
    print(json.dumps({"FEE": str(fee), "POSTAGE": postage}), flush=True)
"""


def fee_of(given):
    """As the COBOL says."""
    fee = (Decimal(given["AMOUNT"]) * Decimal("0.02")).quantize(Decimal("0.01"), ROUND_DOWN)
    return fee + 5 * (given["STATE-CD"] in ("OH", "KY")) + 7 * (given["START-DATE"] < 20150101)


class QuotingTest(CobeqTest):
    @classmethod
    def setUpClass(cls):
        cls.made = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        (cls.made / "P.cbl").write_text(PROGRAM)
        (cls.made / "cobeq.toml").write_text(CONFIGURATION)
        subprocess.run([COBEQ, "generate"], cwd=cls.made, check=True, capture_output=True)

    def setUp(self):
        super().setUp()
        shutil.copytree(self.made, self.folder, dirs_exist_ok=True)

    def service(self, *mistake):
        """The lines of the mistake run just before it answers. It logs its requests afresh."""
        self.write("requests.jsonl", "")
        return python(self.write("service.py", SERVICE.replace("MISTAKE", "\n    ".join(mistake))))

    def requests(self):
        return list(map(json.loads, (self.folder / "requests.jsonl").read_text().splitlines()))

    def fuzz(self, command, *options, runs=500, status=0):
        return self.summary("fuzz", ".", "--command", command, "--runs", runs, *options,
                            status=status)

    def configure(self, text):
        self.write("cobeq.toml", f"{CONFIGURATION}{text}\n")
        self.cobeq("generate", "--update")

    def rule(self, statement):
        """The id of the rule that has the statement."""
        [rule] = [rule["id"] for rule in self.read_json("rules/P.rules.json")["rules"]
                  if statement in rule["then"]]
        return rule

    def fixtures(self):
        return self.read_json(SUITE)["fixtures"]
