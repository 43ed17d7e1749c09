"""Runs the built program in a scratch folder, as a user does."""
import json
import os
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
COBEQ = Path(os.environ.get("COBEQ", ROOT / "build/cobeq")).resolve()
EXAMPLE = ROOT / "examples/ddafee"


def python(script):
    """A shell command that runs a Python file."""
    return shlex.join([sys.executable, "-S", str(script)])


class CobeqTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="cobeq test ")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def cobeq(self, *arguments, status=0, input="", env=None):
        """Runs cobeq in the scratch folder, and checks its exit status."""
        done = subprocess.run([COBEQ, *map(str, arguments)], cwd=self.folder, input=input, env=env,
                              capture_output=True, text=True, errors="replace", timeout=300)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def summary(self, *arguments, **options):
        return json.loads(self.cobeq(*arguments, "--json", **options).stdout)

    def write(self, name, content):
        """Writes text or bytes as they are, and anything else as JSON."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, (str, bytes)):
            content = json.dumps(content, indent=1)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read_json(self, name):
        return json.loads((self.folder / name).read_text())
