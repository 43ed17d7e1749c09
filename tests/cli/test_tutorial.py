"""The tutorial's commands, run as they are written, and the output that it shows."""
import os
import re
import shutil
import subprocess

from support import COBEQ, EXAMPLE, ROOT, CobeqTest

TUTORIAL = (ROOT / "docs/guide/tutorial.md").read_text()


class TutorialTest(CobeqTest):
    def test_each_step_prints_what_is_shown_and_the_report_is_signed(self):
        work = shutil.copytree(EXAMPLE, self.folder / "fees")
        env = {**os.environ, "PATH": f"{COBEQ.parent}:{os.environ['PATH']}"}
        steps = re.findall(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", TUTORIAL, re.M | re.S)
        for commands, shown in steps:
            done = subprocess.run(["bash", "-ec", commands], cwd=work, env=env, text=True,
                                  capture_output=True, stdin=subprocess.DEVNULL, timeout=300)
            self.assertEqual(done.returncode, int("# exits 1" in commands),
                             commands + done.stdout + done.stderr)
            for line in shown.splitlines():
                self.assertIn(line.removesuffix("...").strip(), done.stdout)
        report = (work / "report.html").read_text()
        self.assertIn("Ready for cutover", report)
        self.assertIn("6 rules: 5 equal, 1 changed", report)
