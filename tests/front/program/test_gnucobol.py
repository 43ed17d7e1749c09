"""Holds layout and lowering to GnuCOBOL: it compiles each program, and the model must agree.

A program in cases/ must display the same lines under `cobeq eval`, in both dialects unless a
comment in it says `gnucobol only`. Seeded random records must have the same offsets and sizes.
"""
import json
import os
import random
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

CASES = Path(__file__).parent / "cases"
FLAGS = "-std=ibm -fno-arithmetic-osvs -fbinary-truncate -fsign=EBCDIC -fodoslide".split()
CLAUSES = [
    "PIC X", "PIC X(3)", "PIC 9(3)", "PIC S99", "PIC S99 SIGN LEADING SEPARATE", "PIC ZZ9.9CR",
    "PIC S9(4) COMP-3", "PIC 99PP", "PIC N(2)", "PIC 99 COMP", "PIC 99 COMP-5", "COMP-1", "INDEX",
    "PIC S9(4) COMP SYNC", "PIC S9(9) COMP SYNC", "PIC S9(18) COMP SYNC", "PIC 9(5) COMP-5 SYNC",
    "COMP-2 SYNC", "POINTER SYNC", "INDEX SYNC", "PIC XX SYNC", "PIC 999 COMP-3 SYNC",
]


def compiled_lines(source):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["cobc", "-x", "-w", *FLAGS, "-o", "case", source], cwd=folder, check=True)
        done = subprocess.run(["./case"], cwd=folder, capture_output=True, check=False)
    return [line.rstrip() for line in done.stdout.decode("latin1").splitlines()]


def cobeq(*arguments):
    done = subprocess.run([os.environ["COBEQ"], *arguments], input="{}\n", capture_output=True,
                          text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Records:
    """Random entries, and for each item its record and its reference in the first row."""

    def __init__(self, seed, count):
        self.random = random.Random(seed)
        self.entries = []
        self.items = []
        for number in range(count):
            self.entries.append(f"01 R{number}.")
            self.items.append((f"R{number}", f"R{number}", ""))
            self.add_children(f"R{number}", 2, 0)

    def add_children(self, record, level, tables):
        previous = None
        for _ in range(self.random.randint(1, 4)):
            name = f"I{len(self.items)}"
            redefines = previous and self.random.random() < 0.15
            rows = self.random.choice([0, 0, 0, 1, 2, 3])
            is_group = level < 5 and self.random.random() < 0.35
            clause = "" if is_group else self.random.choice(CLAUSES)
            clause = (f"OCCURS {rows} " if rows else "") + clause
            clause = (f"REDEFINES {previous} " if redefines else "") + clause
            self.entries.append(f"{level:02} {name} {clause}.")
            depth = tables + bool(rows)
            self.items.append((record, name, f"({' '.join('1' * depth)})" if depth else ""))
            if is_group:
                self.add_children(record, level + 1, depth)
            if not redefines:
                previous = None if rows else name

    def source(self):
        lines = ["IDENTIFICATION DIVISION.", "PROGRAM-ID. LAYOUTS.", "DATA DIVISION.",
                 "WORKING-STORAGE SECTION.", "01 P POINTER.", "01 PN REDEFINES P PIC 9(18) COMP-5.",
                 "01 BASE PIC 9(18).", "01 N PIC 9(5).", *self.entries, "PROCEDURE DIVISION."]
        for record, name, row in self.items:
            lines.append(f"    SET P TO ADDRESS OF {name}{row}")
            lines += ["    MOVE PN TO BASE"] if name == record else []
            lines += ["    COMPUTE N = PN - BASE",
                      f"    DISPLAY '{name} ' N ' ' LENGTH OF {name}{row}"]
        return "".join(f"       {line}\n" for line in [*lines, "    GOBACK."])


class AgainstGnuCobol(unittest.TestCase):
    maxDiff = None

    def test_cases_display_the_same(self):
        for path in sorted(CASES.glob("*.cbl")):
            expected = compiled_lines(path.resolve())
            self.assertTrue(expected, f"{path.name} displays nothing")
            only = "gnucobol only" in path.read_text(encoding="utf-8")
            for dialect in ["gnucobol"] if only else ["gnucobol", "ibm"]:
                with self.subTest(case=path.name, dialect=dialect):
                    answer = json.loads(cobeq("eval", path, "--dialect", dialect))
                    self.assertEqual([line.rstrip() for line in answer["$display"]], expected)

    def test_random_records_have_the_same_layout(self):
        records = Records(int(os.environ.get("SEED", "1")), 60)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "layouts.cbl"
            path.write_text(records.source(), encoding="utf-8")
            expected = [(name, int(offset), int(size))
                        for name, offset, size in map(str.split, compiled_lines(path))]
            dump = cobeq("dump", path, "--layout", "--dialect", "gnucobol")
        found = [(name, int(offset), int(size))
                 for offset, size, name in re.findall(r"(\d+) +(\d+) +\d\d ([RI]\d+)", dump)]
        self.assertEqual(len(expected), len(records.items))
        self.assertEqual([pair for pair in zip(found, expected) if pair[0] != pair[1]], [])
        self.assertEqual(len(found), len(expected))


if __name__ == "__main__":
    unittest.main()
