"""The README's commands, run as they are written."""
import json
import re
import shutil
import subprocess

from support import COBEQ, EXAMPLE, ROOT, CobeqTest

README = (ROOT / "README.md").read_text()


def block(heading, language):
    """The first block in that language under the heading."""
    return re.search(rf"^## {heading}\n.*?^```{language}\n(.*?)^```", README, re.M | re.S)[1]


class ReadmeTest(CobeqTest):
    def test_the_commands_for_your_own_program_end_with_every_rule_equal(self):
        shutil.copytree(EXAMPLE, self.folder / "examples/ddafee")
        (self.folder / "build").mkdir()
        (self.folder / "build/cobeq").symlink_to(COBEQ)
        for command in block("On your own program", "sh").replace("\\\n", "").splitlines():
            done = subprocess.run(command, shell=True, cwd=self.folder, capture_output=True,
                                  text=True, stdin=subprocess.DEVNULL, timeout=300)
            self.assertEqual(done.returncode, 0, f"{command}\n{done.stdout}{done.stderr}")
        self.assertIn("6 rules: 6 equal", done.stdout)

    def test_the_fixture_that_it_shows_is_one_of_the_example(self):
        shown = json.loads(block("On your own program", "json"))
        suite = json.loads((ROOT / "fixtures/MonthlyMaintenanceFee.fixtures.json").read_text())
        self.assertIn(shown, [{key: one[key] for key in shown} for one in suite["fixtures"]])
