"""Runs each program in cases/ through `cobeq eval`, and holds it to the values in its comments.

A comment `* given: JSON` starts an example. `* ibm: JSON`, `* gnucobol: JSON` and `* expect: JSON`
(both dialects) give keys that the answer must have; `$error` gives a part of the message. A
comment that starts with spaces after the `*` and follows one of these continues it.

`* page:` names the page of a manual that an `ibm` value rests on, which is Enterprise COBOL's
unless it says otherwise. `* working rule:` marks a value that no page settles.
"""
import json
import os
import re
import subprocess
import unittest
from pathlib import Path

CASES = Path(__file__).parent / "cases"
DIALECTS = ("ibm", "gnucobol")


def examples(text):
    comments = "\n".join(line[7:] for line in text.splitlines() if line[6:7] == "*")
    found = []
    for word, value in re.findall(r"^ (given|expect|ibm|gnucobol):(.*(?:\n  .*)*)", comments, re.M):
        if word == "given":
            found.append((json.loads(value), {dialect: {} for dialect in DIALECTS}))
        for dialect in DIALECTS:
            if word in ("expect", dialect):
                found[-1][1][dialect].update(json.loads(value))
    return found


class Cases(unittest.TestCase):
    def check(self, path, dialect, wanted):
        done = subprocess.run(
            [os.environ["COBEQ"], "eval", path, "--dialect", dialect], capture_output=True,
            text=True, input="".join(json.dumps(given) + "\n" for given, _ in wanted))
        answers = [json.loads(line) for line in done.stdout.splitlines()]
        self.assertEqual(len(answers), len(wanted), done.stderr)
        for (given, expect), answer in zip(wanted, answers):
            if "$error" in expect:
                self.assertIn(expect["$error"], answer.get("$error", ""), given)
            else:
                self.assertEqual({key: answer.get(key) for key in expect}, expect, (given, answer))

    def test_each_case(self):
        for path in sorted(CASES.rglob("*.cbl")):
            found = examples(path.read_text(encoding="utf-8"))
            self.assertTrue(found, f"{path.name} has no example")
            for dialect in DIALECTS:
                wanted = [(given, expect[dialect]) for given, expect in found if expect[dialect]]
                with self.subTest(case=path.name, dialect=dialect):
                    if wanted:
                        self.check(path, dialect, wanted)


if __name__ == "__main__":
    unittest.main()
