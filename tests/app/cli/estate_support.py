"""Small programs in a folder `src`, for the tests of an estate."""
from support import CobeqTest

RATE = "       01  RATE PIC 9 VALUE {}.\n"
TWO_RULES = "IF AMOUNT > 50 MOVE 7 TO RESULT END-IF"


def program(name, *statements, data=()):
    lines = ["IDENTIFICATION DIVISION.", f"PROGRAM-ID. {name}.", "DATA DIVISION.",
             "WORKING-STORAGE SECTION.", *data, "LINKAGE SECTION.", "01  AMOUNT PIC 999.",
             "01  RESULT PIC 999.", "PROCEDURE DIVISION USING AMOUNT RESULT.",
             *(f"    {statement}" for statement in (*statements, "GOBACK."))]
    return "".join(f"       {line}\n" for line in lines)


def helper(value):
    return program("HELPER", f"MOVE {value} TO RESULT").replace("USING AMOUNT", "USING")


class EstateTest(CobeqTest):
    def add(self, name, *statements, data=(), file=None):
        return self.write(f"src/{file or name}.cbl",
                          program(name, *(statements or [TWO_RULES]), data=data))

    def tree(self, out):
        """All files, hidden ones too."""
        top = self.folder / out
        return {str(path.relative_to(top)): path.read_bytes()
                for path in top.rglob("*") if path.is_file()}

    def suites(self, out="out"):
        return sorted(path.name.removesuffix(".fixtures.json")
                      for path in (self.folder / out).glob("fixtures/*"))

    def generate(self, *options, status=0):
        return self.summary("generate", "src", "--out", "out", *options, status=status)
