"""A night of the posting program, with that program under GnuCOBOL as the new job."""
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from support import COBEQ, ROOT, CobeqTest, python

sys.path.append(str(ROOT / "bench"))

import cobol_job  # noqa: E402
import posting_night  # noqa: E402

ITEMS, ACCOUNTS = 600, 100
NIGHT = ("--files", "in", "--clock", posting_night.CLOCK)
# Runs the right job, and then a line of Python on the lists of its records.
SPOILER = """import os, subprocess, sys
status = subprocess.run([sys.argv[1]]).returncode
def records(name, size):
    data = open(os.environ["DD_" + name], "rb").read()
    return [bytearray(data[at:at + size]) for at in range(0, len(data), size)]
files = {"REJOUT": records("REJOUT", 50), "ACCTMST": records("ACCTMST", 50),
         "TRANIN": records("TRANIN", 60)}
rejects, master, items = files.values()
exec(open("spoil").read())
for name, left in files.items():
    open(os.environ["DD_" + name], "wb").write(b"".join(left))
sys.exit(status)
"""


def groups_of(found):
    return [(one["kind"], one.get("field", ""), one["count"]) for one in found["groups"]]


class NightTest(CobeqTest):
    """`legacy` has the files that GnuCOBOL leaves of the night in `in`."""

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        built = Path(scratch.name)
        cls.job = str(cobol_job.write_job(built / "job",
                                          posting_night.compile_posting(built / "compiled")))
        cls.start = built / "start"
        shutil.copytree(posting_night.FOLDER, cls.start / "cobol")
        posting_night.write_night(cls.start / "in", ITEMS, ACCOUNTS)
        cls.run_legacy(cls.start / "in", cls.start / "legacy")
        (cls.start / "cobeq.toml").write_text(
            'dialect = "gnucobol"\n[[decision]]\nname = "Posting"\nsource = "cobol/DDAPST01.cbl"\n')
        subprocess.run([COBEQ, "generate", "--out", "out", "--effort", "0"], cwd=cls.start,
                       check=True, capture_output=True)

    @classmethod
    def run_legacy(cls, night, left):
        left.mkdir()
        shutil.copy(night / "ACCTMST", left)
        with (left / "DISPLAY").open("w") as display:
            subprocess.run(["env", f"COBEQ_CLOCK={posting_night.CLOCK}",
                            f"DD_TRANIN={night}/TRANIN", f"DD_ACCTMST={left}/ACCTMST",
                            f"DD_REJOUT={left}/REJOUT", cls.job], stdout=display, check=False)
        (left / "ACCTMST.db").unlink()

    def setUp(self):
        super().setUp()
        shutil.copytree(self.start, self.folder, dirs_exist_ok=True)
        self.rejects = len(self.bytes_of("legacy/REJOUT")) // 50
        self.accounts = len(self.bytes_of("in/ACCTMST")) // 50

    def bytes_of(self, name):
        return (self.folder / name).read_bytes()

    def night(self, *arguments, **options):
        return self.summary("replay", "out", *NIGHT, *arguments, **options)

    def spoiled(self, line):
        """The options for a job that is right but for that line."""
        self.write("spoil", line)
        return "--batch", f"{python(self.write('spoiler.py', SPOILER))} {shlex.quote(self.job)}"

    def configure(self, text):
        with (self.folder / "cobeq.toml").open("a") as configuration:
            configuration.write(text + "\n")
        self.cobeq("generate", "--out", "out", "--effort", "0")

    def normalise(self, kind, field, more=""):
        self.configure(f'[[decision.normalise]]\nkind = "{kind}"\nfields = ["{field}"]\n'
                       f'reason = "For the test"\n{more}')
