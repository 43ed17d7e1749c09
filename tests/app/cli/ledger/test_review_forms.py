"""The forms of `cobeq review` in headless Chromium: amending, drafts, and what-if on records."""
import os
import shutil
import subprocess
from pathlib import Path

from generated import PROGRAMS
from support import COBEQ, EXAMPLE, CobeqTest, python


class ReviewFormsTest(CobeqTest):
    def test_a_reader_who_knows_no_cobol_amends_and_tries_inputs(self):
        browser = os.environ.get("CHROMIUM") or shutil.which("chromium")
        self.assertTrue(browser, "there is no chromium; run scripts/setup --tests")
        shutil.copytree(EXAMPLE, self.folder, dirs_exist_ok=True)
        self.cobeq("generate", "--jobs", "1")
        self.cobeq("confirm", ".")
        self.cobeq("run", ".", "--command", python(EXAMPLE / "faulty_fee_service.py"), status=1)
        for name in ("SUMITEMS", "PLANRATE"):
            self.cobeq("generate", PROGRAMS / f"{name}.cbl", "--out", name, "--jobs", "1")
        server = subprocess.Popen([COBEQ, "review", ".", "SUMITEMS", "PLANRATE", "--jobs", "1"],
                                  cwd=self.folder, text=True, stdout=subprocess.PIPE,
                                  stderr=subprocess.DEVNULL)
        self.addCleanup(server.communicate)
        self.addCleanup(server.kill)
        done = subprocess.run(
            ["node", Path(__file__).with_name("analyst_in_browser.js"), browser, COBEQ,
             self.folder, server.stdout.readline().strip()],
            capture_output=True, text=True, timeout=600)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertIn("when: WS-AVG-BAL < 4000.00 AND WS-DIRECT-DEP-CNT = ZERO\n",
                      (self.folder / "ledger/MonthlyMaintenanceFee.ledger").read_text())
        self.cobeq("verify", ".")
