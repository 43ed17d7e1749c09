"""Runs a seeded soundness test of the unit tests on many seeds, and adds up what it counts."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NoReturn

from measuring import ROOT, print_heading, print_row

BATCH = 100


def seeded_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="the first one")
    parser.add_argument("--jobs", type=int, default=1, metavar="N")
    parser.add_argument("--tests", default=str(ROOT / "build/search_tests"), metavar="FILE")
    return parser


def run_batch(tests: str, suite: str, variable: str, seeds: str) -> tuple[dict[str, int], bool]:
    """The test's counts, and whether it failed. A failed test's output is printed."""
    with tempfile.TemporaryDirectory() as scratch:
        results = Path(scratch) / "results.json"
        done = subprocess.run(
            [tests, f"--gtest_filter={suite}.*", f"--gtest_output=json:{results}"],
            env={**os.environ, variable: seeds}, capture_output=True, text=True, errors="replace",
            check=False)
        if done.returncode:
            print(done.stdout, done.stderr, sep="", end="", flush=True)
        if not results.exists():
            print(f"the test ended early on the seeds {seeds}", flush=True)
            return {}, True
        tests_run = json.loads(results.read_text())["testsuites"][0]["testsuite"]
    counts: Counter[str] = Counter()
    for test in tests_run:
        counts.update({key.removeprefix("count of "): int(value) for key, value in test.items()
                       if key.startswith("count of ")})
    return counts, done.returncode != 0


def run_seeds(args: argparse.Namespace, suite: str, variable: str, count: int) -> NoReturn:
    """`variable` tells the test its seeds. The exit status is 1 if any batch fails."""
    if not Path(args.tests).is_file():
        sys.exit(f"{args.tests} is not built")
    end = args.seed + count
    ranges = [f"{first}:{min(BATCH, end - first)}" for first in range(args.seed, end, BATCH)]
    with ThreadPoolExecutor(args.jobs) as pool:
        batches = list(pool.map(partial(run_batch, args.tests, suite, variable), ranges))
    total: Counter[str] = Counter()
    for counts, _ in batches:
        total.update(counts)
    print_heading(["what", "count"])
    for what, number in sorted(total.items()):
        print_row([what, f"{number:,}"])
    sys.exit(any(failed for _, failed in batches))
