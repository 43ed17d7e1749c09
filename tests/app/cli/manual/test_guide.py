"""The commands of the tutorial and the guide's other pages, and the output that they show.

Each `sh` block is run as it is written. A command that cannot run here goes in a `shell` block.
"""
import os
import re
import shutil
import subprocess

from support import COBEQ, EXAMPLE, ROOT, CobeqTest

GUIDE = ROOT / "docs/guide"
OTHER_EXAMPLES = {"run-a-batch-job": "examples/payments", "run-on-a-database": "examples/transfer"}


class GuideTest(CobeqTest):
    def follow(self, page):
        """Runs the page's steps in a fresh copy of the example, and returns that folder."""
        work = shutil.copytree(ROOT / OTHER_EXAMPLES.get(page.stem, EXAMPLE),
                               self.folder / page.stem)
        env = {**os.environ, "PATH": f"{COBEQ.parent}:{os.environ['PATH']}"}
        steps = re.findall(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", page.read_text(),
                           re.M | re.S)
        self.assertTrue(steps)
        for commands, shown in steps:
            done = subprocess.run(["bash", "-ec", commands], cwd=work, env=env, text=True,
                                  capture_output=True, stdin=subprocess.DEVNULL, timeout=300)
            status = int(commands.partition("# exits ")[2] or 0)
            self.assertEqual(done.returncode, status, commands + done.stdout + done.stderr)
            for line in shown.splitlines():
                self.assertIn(line.removesuffix("...").strip(),
                              done.stderr if status == 2 else done.stdout)
        return work

    def test_the_tutorial_prints_what_is_shown_and_the_report_is_signed(self):
        report = (self.follow(GUIDE / "tutorial.md") / "report.html").read_text()
        self.assertIn("Ready for cutover", report)
        self.assertIn("6 rules: 5 equal, 1 changed", report)

    def test_each_other_page_prints_what_is_shown(self):
        for page in sorted(GUIDE.glob("*.md")):
            if page.stem not in ("tutorial", "concepts", "install"):
                with self.subTest(page.name):
                    self.follow(page)
