"""A rewrite of the premium program, with the model-written mistakes of its mistakes.json.

A mistake replaces `from` with `to`. It `needs` the `suite` or `fuzz` to be caught.
"""
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from support import COBEQ, ROOT, CobeqTest, python

CASE = ROOT / "tests/cases/premium"
MISTAKES = json.loads((CASE / "mistakes.json").read_text())


def needing(tool):
    return [mistake for mistake in MISTAKES if mistake["needs"] == tool]


class PremiumTest(CobeqTest):
    @classmethod
    def setUpClass(cls):
        cls.made = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        shutil.copytree(CASE, cls.made, dirs_exist_ok=True)
        subprocess.run([COBEQ, "generate", "PRMRT200.cbl", "--dialect", "gnucobol"], cwd=cls.made,
                       check=True, capture_output=True)

    def setUp(self):
        super().setUp()
        shutil.copytree(self.made, self.folder, dirs_exist_ok=True)

    def service(self, *mistakes):
        source = (CASE / "service.py").read_text()
        for mistake in mistakes:
            self.assertEqual(source.count(mistake["from"]), 1)
            source = source.replace(mistake["from"], mistake["to"])
        return python(self.write("service.py", source))

    def answers(self, causes, *mistakes):
        lines = "".join(json.dumps(cause["given"]) + "\n" for cause in causes)
        return subprocess.run(self.service(*mistakes), shell=True, input=lines, text=True,
                              capture_output=True, check=True).stdout.splitlines()

    def fuzz(self, *mistakes, status):
        (self.folder / "results/PRMRT200.fuzz.json").unlink(missing_ok=True)
        return self.summary("fuzz", ".", "--command", self.service(*mistakes), "--literals",
                            "service.py", "--runs", 5000, "--no-causes", status=status)

    def test_the_right_rewrite_passes(self):
        self.cobeq("run", ".", "--command", self.service())
        self.assertEqual(self.fuzz(status=0)["runs"], 5000)

    def test_fuzzing_catches_what_only_the_rewrite_has(self):
        for mistake in needing("fuzz"):
            with self.subTest(mistake["id"]):
                causes = self.fuzz(mistake, status=1)["causes"]
                self.assertNotEqual(self.answers(causes, mistake), self.answers(causes))

    def test_five_mistakes_at_once_are_shown_apart(self):
        mistakes = needing("suite")
        summary = self.summary("run", ".", "--command", self.service(*mistakes), status=1)
        causes = summary["causes"]
        right = self.answers(causes)
        shown = [[] for _ in causes]
        for mistake in mistakes:
            for at, answer in enumerate(self.answers(causes, mistake)):
                if answer != right[at]:
                    shown[at].append(mistake["id"])
        for mistake in mistakes:
            self.assertIn([mistake["id"]], shown)
        self.assertLessEqual(len(causes), 2 * len(mistakes))
        self.assertEqual(sum(cause["count"] for cause in causes), summary["failed"])
