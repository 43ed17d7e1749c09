"""Random data items, and random contents for them as GnuCOBOL stores them."""

import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random

Sampler = Callable[[Random], bytes]

USAGES = ["", "", "", "COMP-3", "COMP-3", "COMP", "COMP-5"]
UNPUNCHED = bytes.maketrans(b"{ABCDEFGHI", b"0123456789")
LETTERS = "AAABBC  ab,-019"


@dataclass
class Item:
    """An entry of the data division, with those under it."""

    name: str
    clauses: str
    size: int
    sample: Sampler
    digits: int = 0
    scale: int = 0
    signed: bool = False
    usage: str = ""
    children: list["Item"] = field(default_factory=list)
    conditions: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return self.name

    def entries(self, level: int) -> list[str]:
        lines = [f"{level:02} {self.name} {self.clauses}".rstrip() + "."]
        lines += [f"88 {condition}." for condition in self.conditions]
        for child in self.children:
            lines += child.entries(level + 1)
        return lines


def random_units(rng: Random, digits: int, signed: bool) -> int:
    """Leans to the values at which rounding, carries and zero suppression turn."""
    length = rng.choice([digits, digits, rng.randint(1, digits), min(digits, 2)])
    alphabet = rng.choice(["0123456789"] * 5 + ["9", "0", "05", "49", "001"])
    units = int("".join(rng.choices(alphabet, k=length)))
    return -units if signed and rng.random() < 0.4 else units


def encode(item: Item, units: int, minus: bool = False) -> bytes:
    """With `minus`, a zero is a negative one."""
    minus = units < 0 or (minus and units == 0)
    text = str(abs(units)).zfill(item.digits)
    if item.usage == "COMP-3":
        sign = "F" if not item.signed else "D" if minus else "C"
        return bytes.fromhex((text + sign).zfill(2 * item.size))
    if item.usage:
        return units.to_bytes(
            item.size, "little" if item.usage == "COMP-5" else "big", signed=item.signed
        )
    if item.signed:
        at = 0 if "LEADING" in item.clauses else len(text) - 1
        if "SEPARATE" in item.clauses:
            sign = "-" if minus else "+"
            text = sign + text if "LEADING" in item.clauses else text + sign
        else:
            punched = ("}JKLMNOPQR" if minus else "{ABCDEFGHI")[int(text[at])]
            text = text[:at] + punched + text[at + 1:]
    return text.encode()


def edited_picture(rng: Random) -> tuple[str, int, int]:
    """A numeric-edited PICTURE, with its integer and decimal places."""
    suppressor = rng.choice(["", "Z", "Z", "Z", "*", "$", "$", "+", "-"])
    suppressed = rng.randint(1, 6) if suppressor else 0
    nines = rng.choice([0, 1, 1, 2] if suppressor else [1, 2, 4, 6])
    decimals = rng.choice([0, 0, 1, 2, 2, 4])
    cells = [suppressor] * (suppressed + (suppressor in ("$", "+", "-"))) + ["9"] * nines
    insertion = rng.choice(["", "", ",", ",", ",", "B", "/", "0"])
    for at in range(len(cells) - 3, 0, -3):
        cells.insert(at, insertion)
    if decimals:
        # GnuCOBOL takes a lone floating symbol after the point for a misplaced fixed one.
        can_suppress = nines == 0 and (decimals > 1 or suppressor in ("Z", "*"))
        filler = suppressor if can_suppress and rng.random() < 0.5 else "9"
        cells += [rng.choice("....V"), filler * decimals]
    picture = "".join(cells)
    if suppressor != "$" and rng.random() < 0.2:
        picture = "$" + picture
    # It also refuses a trailing sign after a floating currency symbol that passes the point.
    if suppressor not in ("+", "-") and not (decimals and picture.endswith("$")):
        picture = rng.choice(["{}", "{}", "+{}", "-{}", "{}+", "{}-", "{}CR", "{}BDB"]).format(
            picture
        )
    if not picture.strip("9V"):
        picture += "B"
    return picture, suppressed + nines, decimals


class Record:
    """The items of one statement. Each method adds one and returns it."""

    def __init__(self, rng: Random, name: str) -> None:
        self.rng = rng
        self.name = name
        self.items: list[Item] = []
        self._names = 0

    def new_name(self) -> str:
        self._names += 1
        return f"{self.name}-{self._names}"

    def _add(self, clauses: str, size: int, sample: Sampler) -> Item:
        self.items.append(Item(self.new_name(), clauses, size, sample))
        return self.items[-1]

    def numeric(self, digits: int, scale: int, signed: bool, usage: str) -> Item:
        if scale < 0:
            picture = f"9({digits})P({-scale})"
        elif scale > digits:
            picture = f"VP({scale - digits})9({digits})"
        else:
            picture = "9" * (digits - scale) + ("V" + "9" * scale if scale else "")
        clauses = f"PIC {'S' if signed else ''}{picture} {usage}".rstrip()
        size = digits
        if usage == "COMP-3":
            size = digits // 2 + 1
        elif usage:
            smallest = 1 if usage == "COMP-5" and digits <= 2 else 2
            size = smallest if digits <= 4 else 4 if digits <= 9 else 8
        elif signed and self.rng.random() < 0.3:
            sign = self.rng.choice(["LEADING", "LEADING SEPARATE", "TRAILING SEPARATE"])
            clauses += " SIGN " + sign
            size += "SEPARATE" in sign

        def sample(rng: Random) -> bytes:
            stored = encode(item, random_units(rng, digits, signed), rng.random() < 0.1)
            # INITIALIZE and group moves leave a sign unpunched, until the item is read.
            return stored.translate(UNPUNCHED) if not usage and rng.random() < 0.15 else stored

        item = self._add(clauses, size, sample)
        item.digits, item.scale, item.signed, item.usage = digits, scale, signed, usage
        return item

    def number(
        self, integer: bool = False, most: int = 31, usage: str | None = None, scaled: bool = True
    ) -> Item:
        rng = self.rng
        if usage is None:
            usage = rng.choice(USAGES)
        digits = min(most, rng.choice([1, 2, 3, 4, 4, 5, 7, 9, 9, 10, 13, 17, 18]))
        if digits == 18 and usage in ("", "COMP-3"):
            digits = min(most, rng.choice([18, 19, 20, 31]))
        scale = 0 if integer else min(digits, rng.choice([0, 0, 1, 2, 2, rng.randint(0, digits)]))
        # GnuCOBOL's fault: P in a packed or binary item, or in one of more than nine places.
        if scaled and not integer and not usage and digits < 7 and rng.random() < 0.15:
            scale = rng.choice([-rng.randint(1, 3), digits + rng.randint(1, 3)])
        return self.numeric(digits, scale, rng.random() < 0.65, usage)

    def one_of(self, values: Sequence[int]) -> Item:
        """An integer item that only ever holds one of the values."""
        digits = max(len(str(abs(value))) for value in values) + self.rng.randint(0, 2)
        signed = min(values) < 0 or self.rng.random() < 0.4
        item = self.numeric(digits, 0, signed, self.rng.choice(["", "COMP-3", "COMP", "COMP-5"]))
        item.sample = lambda rng: encode(item, rng.choice(values))
        return item

    def real(self) -> Item:
        usage, code = self.rng.choice([("COMP-1", "<f"), ("COMP-2", "<d")])
        return self._add(
            usage,
            struct.calcsize(code),
            lambda rng: struct.pack(code, random_units(rng, 7, True) / rng.choice([1, 8, 100])),
        )

    def edited(self) -> Item:
        if self.rng.random() < 0.03:
            return self._add("PIC 999 BLANK WHEN ZERO", 3, lambda _: b"   ")
        picture, integers, decimals = edited_picture(self.rng)
        blank = "*" not in picture and self.rng.random() < 0.12
        size = len(picture.replace("V", ""))
        item = self._add(f"PIC {picture}" + " BLANK WHEN ZERO" * blank, size, lambda _: b" " * size)
        item.digits, item.scale = integers + decimals, decimals
        return item

    def text(self, size: int = 0, letters: str = LETTERS, justified: bool = False) -> Item:
        size = size or self.rng.choice([1, 2, 3, 5, 8, 12])
        return self._add(
            f"PIC X({size})" + " JUSTIFIED" * justified,
            size,
            lambda rng: "".join(rng.choices(letters, k=size)).encode("latin-1"),
        )

    def alphabetic(self) -> Item:
        item = self.text(letters="ABab ")
        item.clauses = f"PIC A({item.size})"
        return item

    def edited_text(self) -> Item:
        symbols = ["X", self.rng.choice("B0/")] + self.rng.choices("XXX9AB0/", k=4)
        self.rng.shuffle(symbols)
        item = self.text(len(symbols))
        item.clauses = "PIC " + "".join(symbols)
        return item

    def flag(self) -> Item:
        return self.text(1, "?")

    def group(self, children: Sequence[Item], occurs: int = 1, clauses: str = "") -> Item:
        """Takes items that were added before, and puts them under a new one."""
        self.items = [item for item in self.items if all(item is not c for c in children)]
        stored = [child for child in children if "REDEFINES" not in child.clauses]
        group = self._add(
            f"OCCURS {occurs} {clauses}" if occurs > 1 else "",
            occurs * sum(child.size for child in stored),
            lambda rng: b"".join(child.sample(rng) for _ in range(occurs) for child in stored),
        )
        group.children = list(children)
        return group

    def number_literal(self, integer: bool = False, most: int = 9) -> str:
        digits = min(most, self.rng.choice([1, 1, 2, 3, 5, 9, 12]))
        units = random_units(self.rng, digits, self.rng.random() < 0.5)
        scale = 0 if integer else self.rng.choice([0, 0, 1, 2, 4])
        text = str(abs(units)).zfill(scale + 1)
        return "-" * (units < 0) + (f"{text[:-scale]}.{text[-scale:]}" if scale else text)

    def text_literal(self, size: int = 0, letters: str = LETTERS) -> str:
        size = size or self.rng.choice([1, 1, 2, 3, 6])
        return '"' + "".join(self.rng.choices(letters, k=size)) + '"'

    def pick(self, *makers: Callable[[], Item | str]) -> str:
        """The reference or literal that one of the makers gives."""
        return str(self.rng.choice(makers)())

    def pick_item(self, *makers: Callable[[], Item]) -> Item:
        return self.rng.choice(makers)()

    def maybe(self, chance: float, maker: Callable[[], str]) -> str:
        return maker() if self.rng.random() < chance else ""

    def some(self, maker: Callable[[], Item | str], most: int = 3, between: str = " ") -> str:
        count = self.rng.choice([1, self.rng.randint(1, most)])
        return between.join(str(maker()) for _ in range(count))
