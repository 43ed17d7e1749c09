"""What the benches share: the options that find cobeq and copybooks, and the cost of a command."""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
COBC_DIALECT = ["-std=ibm", "-fno-arithmetic-osvs", "-fbinary-truncate", "-fsign=EBCDIC",
                "-fodoslide"]


class Measured(NamedTuple):
    status: int
    output: str
    errors: str
    wall_seconds: float
    processor_seconds: float
    peak_megabytes: float


def spent_by_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: list[str], given: str = "") -> Measured:
    """Runs a command to its end. Needs GNU time (Debian's package `time`)."""
    # A child of this script would count the script's own memory, so GNU time stands between.
    with tempfile.NamedTemporaryFile("r") as peak:
        timed = ["time", "--quiet", "--format=%M", f"--output={peak.name}", *command]
        before, start = spent_by_children(), time.perf_counter()
        done = subprocess.run(timed, input=given, capture_output=True, encoding="utf-8",
                              errors="replace", check=False)
        wall, processor = time.perf_counter() - start, spent_by_children() - before
        return Measured(done.returncode, done.stdout, done.stderr, wall, processor,
                        int(peak.read()) / 1024)


def require(command: list[str], statuses: tuple[int, ...] = (0,)) -> Measured:
    """Measures a command, and ends the run if the command has another exit status."""
    done = measure(command)
    if done.status not in statuses:
        sys.exit(f"{done.errors}failed: {' '.join(command)}")
    return done


def summarise(command: list[str]) -> tuple[dict[str, Any], Measured]:
    """The summary of a cobeq command. Bad input, which leaves nothing to measure, ends the run."""
    done = require([*command, "--json"], (0, 1))
    return json.loads(done.output), done


def parser_of(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("-I", dest="includes", action="append", default=[], metavar="DIR",
                        help="a folder of copybooks and CALLed programs; may be repeated")
    parser.add_argument("--cobeq", default=str(ROOT / "build/cobeq"), metavar="FILE")
    return parser


def include_options(folders: list[str]) -> list[str]:
    return [word for folder in folders for word in ("-I", folder)]


def print_row(cells: Iterable[object]) -> None:
    """Of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(columns: list[str]) -> None:
    print_row(columns)
    print_row("---" for _ in columns)


def listed(names: list[str], most: int = 12) -> str:
    """A count, and the first names."""
    more = ", ..." if len(names) > most else ""
    return f"{len(names)}: {', '.join(names[:most])}{more}" if names else "0"
