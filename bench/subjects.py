"""What the benches read from a COBOL source themselves: its literals, and its listed faults."""

import re
import shutil
import sys
from decimal import Decimal
from pathlib import Path
from typing import Any

# An entry of a faults.json. It replaces `from`, which starts on `line` of `file`, with `to`.
Fault = dict[str, Any]

# Comments, level numbers and pictures are matched only to be passed over.
TOKEN = re.compile(r"""^\*>.* | ^\ *\d\d\ (?=\w) | \bPIC(?:TURE)?\ (?:IS\ )?\S+
                       | '(?P<single>[^']*)' | "(?P<double>[^"]*)"
                       | (?<![\w.-]) (?P<number>[+-]?\d*\.?\d+) (?![\w-])""", re.M | re.X | re.I)


def literals_of(source: str) -> tuple[set[Decimal], set[str]]:
    """The numbers and texts in the output of `cobeq dump --source`."""
    numbers, texts = {Decimal(0)}, {""}
    for token in TOKEN.finditer(source):
        if token["number"]:
            numbers.add(Decimal(token["number"]))
        texts.add(token["single"] or token["double"] or "")
    return numbers, texts


def with_fault(source: Path, fault: Fault, copy: Path) -> Path:
    """The source in a copy of its folder, which has the fault."""
    shutil.copytree(source.parent, copy, copy_function=shutil.copyfile, dirs_exist_ok=True)
    lines = (copy / fault["file"]).read_bytes().splitlines(keepends=True)
    at, old = fault["line"] - 1, fault["from"].encode()
    rest = b"".join(lines[at:])
    if not 0 <= rest.find(old) < rest.find(b"\n"):
        sys.exit(f"{fault['id']}: no such text starts at {fault['file']}:{fault['line']}")
    lines[at:] = [rest.replace(old, fault["to"].encode(), 1)]
    (copy / fault["file"]).write_bytes(b"".join(lines))
    return copy / source.name
