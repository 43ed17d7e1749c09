"""Runs seeded random COBOL statements under GnuCOBOL and in cobeq's model, and compares storage.

Each statement has items of its own, so one compiled program serves hundreds of them, and each runs
on several random contents. The exit status is 1 if any byte differs.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from random import Random

import arithmetic
import conditions
import moves
import strings
from items import Item, Record

COBC = [
    "cobc", "-std=ibm", "-fno-arithmetic-osvs", "-fbinary-truncate", "-fsign=EBCDIC", "-fodoslide",
    "-O0", "-w",
]
STATEMENTS_IN_PROGRAM = 250
CONTENTS = 4
BUFFER_SIZE = 65000
SECONDS = 30

WEIGHTS: dict[Callable[[Record], str], int] = {
    arithmetic.compute: 12,
    arithmetic.add_or_subtract: 8,
    arithmetic.multiply_or_divide: 8,
    arithmetic.floating: 2,
    arithmetic.function: 6,
    moves.move_number: 8,
    moves.edit: 9,
    moves.de_edit: 3,
    moves.move_to_text: 6,
    moves.move_text_to_number: 3,
    moves.move_group: 3,
    moves.initialize: 2,
    moves.table_row: 1,
    moves.overlap: 1,
    moves.set_condition: 1,
    moves.corresponding: 2,
    conditions.branch: 12,
    conditions.evaluate: 2,
    conditions.search: 2,
    conditions.spaces_in_number: 2,
    conditions.loop: 1,
    strings.string: 3,
    strings.unstring: 3,
    strings.inspect: 5,
}

DRIVER = f"""IDENTIFICATION DIVISION. PROGRAM-ID. DRIVER.
ENVIRONMENT DIVISION. INPUT-OUTPUT SECTION. FILE-CONTROL.
SELECT BUFFERS ASSIGN TO "buffers" ORGANIZATION SEQUENTIAL.
DATA DIVISION. FILE SECTION. FD BUFFERS. 01 BUFFER PIC X({BUFFER_SIZE}).
PROCEDURE DIVISION. OPEN I-O BUFFERS.
PERFORM {CONTENTS} TIMES READ BUFFERS CALL "CASES" USING BUFFER REWRITE BUFFER END-PERFORM.
CLOSE BUFFERS. STOP RUN."""


class RunFailed(Exception):
    """A side gave no storage to compare."""


@dataclass
class Case:
    kind: str
    statement: str
    record: Item
    contents: list[bytes]


def make_case(seed: int, number: int, kinds: Sequence[Callable[[Record], str]]) -> Case:
    rng = Random(f"{seed}/{number}")
    kind = rng.choices(kinds, [WEIGHTS[kind] for kind in kinds])[0]
    record = Record(rng, f"C{number}")
    statement = kind(record)
    group = record.group(record.items)
    return Case(kind.__name__, statement, group, [group.sample(rng) for _ in range(CONTENTS)])


def fixed_format(lines: Sequence[str]) -> str:
    rows = []
    for line in lines:
        row = " " * 6
        for word in re.findall(r'(?:"[^"]*"|\S)+', line):
            if len(row) + 1 + len(word) > 72:
                rows.append(row)
                row = " " * 10
            row += " " + word
        rows.append(row)
    return "\n".join(rows) + "\n"


def program_text(cases: Sequence[Case]) -> str:
    """The storage travels reversed, so that the model takes it as plain bytes with one key."""
    size = sum(case.record.size for case in cases)
    lines = ["IDENTIFICATION DIVISION.", "PROGRAM-ID. CASES.", "DATA DIVISION."]
    lines += ["WORKING-STORAGE SECTION.", "01 ITEMS."]
    lines += [entry for case in cases for entry in case.record.entries(2)]
    lines += ["LINKAGE SECTION.", f"01 BUFFER PIC X({size}).", "PROCEDURE DIVISION USING BUFFER."]
    lines += ["MOVE FUNCTION REVERSE(BUFFER) TO ITEMS."]
    lines += [case.statement + "." for case in cases]
    return fixed_format(lines + ["MOVE FUNCTION REVERSE(ITEMS) TO BUFFER.", "GOBACK."])


def run(command: Sequence[str | Path], folder: Path, text: str = "") -> str:
    try:
        done = subprocess.run(
            command, cwd=folder, input=text.encode(), capture_output=True, timeout=SECONDS,
            env={**os.environ, "COB_LIBRARY_PATH": str(folder)},
        )
    except subprocess.TimeoutExpired as error:
        raise RunFailed(f"{Path(command[0]).name}: no answer in {SECONDS} seconds") from error
    if done.returncode != 0:
        output = (done.stderr + done.stdout).decode(errors="replace")
        errors = re.findall(r'"\$error".*', output)
        raise RunFailed(f"{Path(command[0]).name}: {(errors[0] if errors else output)[:400]}")
    return done.stdout.decode()


def run_legacy(driver: Path, folder: Path, buffers: Sequence[bytes]) -> list[bytes]:
    run([*COBC, "-m", "CASES.cbl"], folder)
    (folder / "buffers").write_bytes(b"".join(buffer.ljust(BUFFER_SIZE) for buffer in buffers))
    run([driver], folder)
    written = (folder / "buffers").read_bytes()
    return [written[at * BUFFER_SIZE:][: len(buffer)] for at, buffer in enumerate(buffers)]


def run_model(cobeq: Path, folder: Path, buffers: Sequence[bytes]) -> list[bytes]:
    given = "".join(json.dumps({"BUFFER": {"hex": buffer.hex()}}) + "\n" for buffer in buffers)
    answers = run([cobeq, "eval", "CASES.cbl", "--dialect", "gnucobol"], folder, given)
    results = []
    for answer, buffer in zip(answers.split("\n")[:-1], buffers, strict=True):
        value = json.loads(answer).get("BUFFER")
        if value is None:
            raise RunFailed(f"cobeq: {answer[:400]}")
        stored = value.encode("latin-1") if isinstance(value, str) else bytes.fromhex(value["hex"])
        results.append(stored.ljust(len(buffer)))
    return results


def shown(stored: bytes, item: Item) -> str:
    is_text = "COMP" not in item.clauses and all(32 <= byte < 127 for byte in stored)
    return f'"{stored.decode()}"' if is_text else f"X'{stored.hex().upper()}'"


def describe(case: Case, before: bytes, legacy: bytes, model: bytes) -> str:
    lines = [f"{case.kind}: {case.statement}"]
    at = 0
    for item in case.record.children:
        old, real, modelled = (stored[at:at + item.size] for stored in (before, legacy, model))
        line = f"  {' '.join(item.entries(2))[3:]} {shown(old, item)}"
        if real != modelled:
            line += f" -> GnuCOBOL {shown(real, item)}, model {shown(modelled, item)}"
        lines.append(line)
        at += item.size
    return "\n".join(lines)


def differences(cobeq: Path, driver: Path, cases: Sequence[Case]) -> Iterator[str]:
    """A program that fails to run is halved until the first statement to blame stands alone."""
    buffers = [b"".join(case.contents[n] for case in cases)[::-1] for n in range(CONTENTS)]
    try:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "CASES.cbl").write_text(program_text(cases))
            model = [buffer[::-1] for buffer in run_model(cobeq, folder, buffers)]
            legacy = [buffer[::-1] for buffer in run_legacy(driver, folder, buffers)]
    except RunFailed as failure:
        half = len(cases) // 2
        found = list(differences(cobeq, driver, cases[:half])) if half else []
        if half and not any("\n  failed in" in text for text in found):
            found += differences(cobeq, driver, cases[half:])
        yield from found
        if not any("\n  failed in" in text for text in found):
            before = cases[0].contents[0]
            yield f"{describe(cases[0], before, before, before)}\n  failed in {failure}"
        return
    at = 0
    for case in cases:
        span = slice(at, at + case.record.size)
        at = span.stop
        for before, real, modelled in zip(case.contents, legacy, model):
            if real[span] != modelled[span]:
                yield describe(case, before, real[span], modelled[span])
                break


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cobeq", type=Path, required=True)
    parser.add_argument("--statements", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--only", nargs="+", choices=[kind.__name__ for kind in WEIGHTS])
    options = parser.parse_args()
    if options.statements < 1 or options.jobs < 1:
        parser.error("--statements and --jobs must be at least 1")
    kinds = [kind for kind in WEIGHTS if not options.only or kind.__name__ in options.only]
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(options.jobs) as pool:
        folder = Path(name)
        (folder / "driver.cbl").write_text(fixed_format(DRIVER.splitlines()))
        run([*COBC, "-x", "driver.cbl"], folder)

        def check(first: int) -> list[str]:
            numbers = range(first, min(first + STATEMENTS_IN_PROGRAM, options.statements))
            cases = [make_case(options.seed, number, kinds) for number in numbers]
            return list(differences(options.cobeq.resolve(), folder / "driver", cases))

        for found in pool.map(check, range(0, options.statements, STATEMENTS_IN_PROGRAM)):
            for text in found:
                print(text, flush=True)
                counts[text.partition(":")[0]] += 1
    print(f"{options.statements} statements, seed {options.seed}: {counts.total()} differ")
    for kind, count in counts.most_common():
        print(f"{count:8} {kind}")
    return 1 if counts else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, RunFailed) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
