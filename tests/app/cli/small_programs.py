"""A program of a few lines, generated in the scratch folder, and targets for it."""
import hashlib
import json
import shlex

from support import COBEQ, CobeqTest, python

MODEL = shlex.join([str(COBEQ), "eval", "P.cbl", "--dialect", "gnucobol"])
SUITE = "out/fixtures/P.fixtures.json"
INVENTORY = "out/rules/P.rules.json"
FEE_FIELDS = ("BAL PIC 9(5)", "FEE PIC 99")
FEE_LOGIC = ("IF BAL < 1500 MOVE 12 TO FEE ELSE MOVE 0 TO FEE END-IF",)


def cobol(*lines):
    return "".join(f"       {line}\n" for line in lines)


def program(fields, logic, working=(), name="P"):
    """A line of `logic` that ends in a period is written as a paragraph's name is."""
    return cobol(
        "IDENTIFICATION DIVISION.", f"PROGRAM-ID. {name}.", "DATA DIVISION.",
        "WORKING-STORAGE SECTION.", *working, "LINKAGE SECTION.", "01  L.",
        *(f"    05 {field}." for field in fields), "PROCEDURE DIVISION USING L.",
        *(line if " " not in line else f"    {line}" for line in logic), "    GOBACK.")


class SmallProgramTest(CobeqTest):
    def generate(self, fields=FEE_FIELDS, logic=FEE_LOGIC, working=(), toml="", more=(),
                 dialect="gnucobol"):
        self.write("P.cbl", program(fields, logic, working))
        self.write("cobeq.toml", f'[[decision]]\nname = "P"\nsource = "P.cbl"\n{toml}\n')
        self.cobeq("generate", "--out", "out", "--dialect", dialect, "--jobs", "1", *more)

    def target(self, answer):
        """`answer` is a Python expression of the inputs, `g`."""
        return python(self.write("t.py", f"""import json, sys
for line in sys.stdin:
    g = json.loads(line)
    print(json.dumps({answer}), flush=True)
"""))

    def prove(self):
        self.cobeq("confirm", "out", "--jobs", "1")
        return self.cobeq("run", "out", "--command", MODEL)

    def first_page(self, status=0):
        return self.cobeq("report", "out", status=status).stdout.split("## How to read")[0]

    def change_inventory(self, change):
        """As another version of cobeq would have written it, and so with its seal."""
        inventory = self.read_json(INVENTORY)
        del inventory["seal"]
        change(inventory)
        line = json.dumps(inventory, sort_keys=True)
        self.write(INVENTORY, {**inventory, "seal": hashlib.sha256(line.encode()).hexdigest()[:16]})
