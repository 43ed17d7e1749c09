"""Small programs on tables and CICS files, and what the model and GnuCOBOL make of them."""
import json
import textwrap

from confirm.test_confirm import SUITE, ConfirmCase, fixture
from confirm.test_confirm_effects import source

STAFF = """EXEC SQL INCLUDE SQLCA END-EXEC.
EXEC SQL DECLARE STAFF TABLE (ID INTEGER NOT NULL,
  NAME CHAR(6) NOT NULL, DEPT CHAR(2), PAY DECIMAL(7, 2),
  HIRED DATE) END-EXEC.
EXEC SQL DECLARE DEPT TABLE (CODE CHAR(2) NOT NULL,
  TITLE VARCHAR(10) NOT NULL) END-EXEC.
01  N PIC S9(5)V99 COMP-3 VALUE 0.
01  T PIC X(10) VALUE '?'.
01  I PIC S9(4) COMP VALUE 0.
01  SHOWN PIC -(5)9.99.
01  CODE-1 PIC -(3)9.
"""


def block(language, text):
    lines = textwrap.wrap(f"EXEC {language} {text} END-EXEC", 58, break_on_hyphens=False)
    return "".join(f"    {line}\n" for line in lines)


def sql(text):
    return block("SQL", text)


def cics(text):
    return block("CICS", text)


def staff(number, name, dept=None, pay=None, hired=None):
    return {"ID": number, "NAME": name, "DEPT": dept, "PAY": pay, "HIRED": hired}


class StoredDataCase(ConfirmCase):
    def program(self, procedure, data=STAFF, toml="", using=""):
        self.text = source(procedure + "    GOBACK.", data, using=using)
        self.write("SAMPLE.cbl", self.text)
        self.write("cobeq.toml", f'[[decision]]\nname = "SAMPLE"\nsource = "SAMPLE.cbl"\n{toml}\n')

    def answer(self, given, dialect="gnucobol", status=0):
        return json.loads(self.cobeq("eval", "--dialect", dialect, input=json.dumps(given),
                                     status=status).stdout)

    def assert_answers(self, *cases):
        """Each case is a `given` and some keys of its answer, which `confirm` must pass too."""
        fixtures = []
        for given, wanted in cases:
            for dialect in ("ibm", "gnucobol"):
                answer = self.answer(given, dialect)
                self.assertEqual({key: answer.get(key) for key in wanted}, wanted, given)
            fixtures.append(fixture(given, answer))
        results = self.confirm(self.text, *fixtures, keepsState=True,
                               configuration="../../cobeq.toml")
        self.assert_statuses(results, *["passed"] * len(cases))

    def generate(self):
        self.counts = self.summary("generate", "--out", "out", "--jobs", "1")
        self.assertEqual(self.summary("confirm", "out")["failed"], 0)
        return self.read_json(SUITE)["fixtures"]
