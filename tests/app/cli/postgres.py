"""A PostgreSQL of the tests' own, on a Unix socket in a scratch folder."""
import contextlib
import json
import subprocess
import sys

from support import ROOT

WAITS = "import json, os, sys; print(json.dumps(dict(os.environ)), flush=True); sys.stdin.read()"


@contextlib.contextmanager
def scratch_postgres():
    """Gives the environment that leads to it. It stops when we end, however we end."""
    command = [ROOT / "examples/transfer/with-postgres", sys.executable, "-c", WAITS]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          start_new_session=True) as server:
        yield json.loads(server.stdout.readline())


def psql(env, sql):
    done = subprocess.run(["psql", "-XAtq", "-v", "ON_ERROR_STOP=1", "-c", sql], env=env,
                          capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()
