"""Where each input of a subprogram lies in its USING records, read from what cobeq prints."""

import re
import sys
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

ITEM = re.compile(r" *(\d+) +(\d+)  ( *)\d\d (\S+)(.*)")
KEY = re.compile(r"([^(]+?) ?(?:\(([\d, ]+)\))?(?:\((\d+):(\d+)\))?")
USING = re.compile(r"\bPROCEDURE\s+DIVISION\s+USING\s(.*?)(?:\.\s|\bRETURNING\b)", re.I | re.S)
SIGNS = {" SIGN LEADING": "COB_FLAG_SIGN_LEADING", " SEPARATE": "COB_FLAG_SIGN_SEPARATE"}
# libcob's type, and its flag if there is one.
USAGES = {"": ("DISPLAY", "0"), "COMP-3": ("PACKED", "0"),
          "COMP": ("BINARY", "COB_FLAG_BINARY_SWAP"), "COMP-5": ("BINARY", "COB_FLAG_REAL_BINARY"),
          "COMP-1": ("FLOAT", "COB_FLAG_IS_FP"), "COMP-2": ("DOUBLE", "COB_FLAG_IS_FP")}


@dataclass(frozen=True)
class Item:
    """A line of `cobeq dump --layout`."""
    name: str
    offset: int
    size: int
    clauses: str
    parents: tuple["Item", ...]

    @property
    def record(self) -> "Item":
        return self.parents[0] if self.parents else self

    def is_named(self, reference: str) -> bool:
        name, *qualifiers = reference.split(" OF ")
        above = iter(parent.name for parent in reversed(self.parents))
        return name == self.name and all(qualifier in above for qualifier in qualifiers)


@dataclass(frozen=True)
class Input:
    key: str
    offset: int
    size: int
    # The members of a cob_field_attr.
    type: str = "COB_TYPE_ALPHANUMERIC"
    digits: int = 0
    flags: str = "0"
    scale: int = 0

    def value_of(self, word: str) -> Any:
        """For `given`, from a word of the fuzzer's corpus."""
        if not word.startswith("x"):
            return f"{Decimal(word).scaleb(-self.scale):f}"
        text = bytes.fromhex(word[1:]).decode("latin-1")
        is_plain = not self.digits and text.isascii() and text.isprintable()
        return text.rstrip() if is_plain else {"hex": word[1:]}


@dataclass(frozen=True)
class Layout:
    """The records lie end to end, in the order of USING."""
    starts: list[int]
    size: int
    inputs: list[Input]


def items_of(dump: str) -> list[Item]:
    """Those of the first program."""
    items, parents = list[Item](), list[Item]()
    for line in dump.split("\nPROGRAM ")[0].splitlines():
        if match := ITEM.fullmatch(line):
            offset, size, indent, name, clauses = match.groups()
            del parents[len(indent) // 2:]
            items.append(Item(name.upper(), int(offset), int(size), clauses, tuple(parents)))
            parents.append(items[-1])
    return items


def typed(text: Input, clauses: str) -> Input:
    """As a number, if the clauses are those of a number."""
    usage = match[1] if (match := re.search(r" (COMP(?:-\d)?)(?!\S)", clauses)) else ""
    # A float is given values with cents.
    written = match[1] if (match := re.search(r" PIC (\S+)", clauses)) else usage and "S9(4)V99"
    picture = re.sub(r"(.)\((\d+)\)", lambda run: run[1] * int(run[2]), written.upper())
    if not re.fullmatch(r"S?[PV]*9[9PV]*", picture):
        return text
    if picture.lstrip("SV").startswith("P"):
        scale = len(picture.lstrip("SV"))
    else:
        scale = len(picture.partition("V")[2]) - picture.count("P")
    kind, flag = USAGES[usage]
    flags = [flag, *(flag for clause, flag in SIGNS.items() if clause in clauses),
             *["COB_FLAG_HAVE_SIGN"] * picture.startswith("S")]
    return replace(text, type=f"COB_TYPE_NUMERIC_{kind}", digits=picture.count("9"), scale=scale,
                   flags=" | ".join(flags))


class Records:
    def __init__(self, dump: dict[str, str]) -> None:
        self.items = items_of(dump["layout"])
        self.moves = re.findall(r"^ *\d+  MOVE (.+) TO (.+)$", dump["ir"].upper(), re.M)
        using = USING.search(re.sub(r"\*>.*", "", dump["expanded"]))
        names = re.findall(r"[\w-]+", using[1].upper()) if using else []
        self.starts: dict[str, int] = {}
        self.size = 0
        for name in names:
            if name == "VALUE":
                sys.exit("the fuzzer cannot pass a parameter BY VALUE")
            if name not in ("BY", "REFERENCE", "OPTIONAL"):
                self.starts[name] = self.size
                sizes = [item.size for item in self.items if self.storage_of(item) == name]
                self.size += max(sizes) + -max(sizes) % 8

    @staticmethod
    def storage_of(item: Item) -> str:
        match = re.search(r" REDEFINES (\S+)", item.record.clauses)
        return match[1].upper() if match else item.record.name

    def offset_of(self, item: Item) -> int | None:
        """An item of another record is an input if a buffer of the caller's is moved over it."""
        if self.storage_of(item) in self.starts:
            return self.starts[self.storage_of(item)] + item.offset
        for source, target in self.moves:
            for group in (*item.parents, item):
                for buffer in self.items if group.is_named(target) else []:
                    start = self.starts.get(self.storage_of(buffer))
                    if start is not None and buffer.is_named(source):
                        return start + buffer.offset + item.offset - group.offset
        return None

    def input_of(self, key: str) -> Input:
        match = KEY.fullmatch(key.upper())
        for item in self.items if match else []:
            assert match
            reference, subscripts, start, length = match.groups()
            offset = self.offset_of(item) if item.is_named(reference) else None
            if offset is None:
                continue
            tables = [one for one in (*item.parents, item) if " OCCURS " in one.clauses]
            for table, subscript in zip(tables, re.findall(r"\d+", subscripts or "")):
                offset += table.size * (int(subscript) - 1)
            if start:
                return Input(key, offset + int(start) - 1, int(length))
            return typed(Input(key, offset, item.size), item.clauses)
        sys.exit(f"the fuzzer cannot find the input {key} in the records of USING")


def layout_of(keys: list[str], dump: dict[str, str]) -> Layout:
    """`dump` is one file of `cobeq dump --source --layout --ir --json`."""
    if not keys:
        sys.exit("the program has no inputs to fuzz")
    records = Records(dump)
    inputs = sorted(map(records.input_of, keys), key=lambda one: one.offset)
    return Layout(list(records.starts.values()), records.size, inputs)
