"""The suites of the programs in tests/cases catch each mistake that their faults.json lists.

A fault replaces `from`, which starts on its `line`, with `to`. Its `witness` shows the difference.
"""
import json
import shlex

from support import COBEQ, ROOT, CobeqTest

DIALECT = ("--dialect", "gnucobol")


class SeededFaultTest(CobeqTest):
    def copy(self, source, fault=None):
        for path in source.parent.iterdir():
            lines = path.read_text().splitlines(keepends=True)
            if fault and path.name == fault["file"]:
                at = fault["line"] - 1
                rest = "".join(lines[at:])
                self.assertIn(rest.find(fault["from"]), range(len(lines[at])))
                lines[at:] = [rest.replace(fault["from"], fault["to"], 1)]
            self.write(f"rewrite/{path.name}", "".join(lines))
        return shlex.join([str(COBEQ), "eval", f"rewrite/{source.name}", *DIALECT])

    def check(self, case):
        [source] = (ROOT / "tests/cases" / case).glob("*.cbl")
        made = self.summary("generate", source, *DIALECT)
        self.assertLessEqual(made["fixtures"], 250)
        self.assertEqual(made["unreached"], 0)
        self.cobeq("confirm", ".")
        self.cobeq("run", ".", "--command", self.copy(source))
        for fault in json.loads(source.with_name("faults.json").read_text()):
            with self.subTest("{id} at {file}:{line}, {to!r}".format_map(fault)):
                self.cobeq("run", ".", "--command", self.copy(source, fault), status=1)

    def test_loan(self):
        self.check("loan")

    def test_premium(self):
        self.check("premium")

    def test_scorecard(self):
        self.check("scorecard")
