"""Random STRING, UNSTRING and INSPECT statements."""

from items import Record
from moves import slice_of

LETTERS = "AAB, 1"


def piece(r: Record, size: int = 0) -> str:
    size = size or r.rng.choice([1, 1, 1, 2])
    makers = [lambda: r.text_literal(size, LETTERS), lambda: str(r.text(size, LETTERS))]
    return r.pick(*makers, *[lambda: r.rng.choice(["SPACE", '","'])] * (size == 1))


def overflow(r: Record) -> str:
    flag = r.flag()
    return f' ON OVERFLOW MOVE "O" TO {flag} NOT ON OVERFLOW MOVE "K" TO {flag}'


def pointer(r: Record) -> str:
    return r.maybe(0.5, lambda: f" WITH POINTER {r.one_of([0, 1, 1, 1, 2, 3, 5, 9, 13, 30])}")


def string(r: Record) -> str:
    def source() -> str:
        text = r.pick(
            lambda: r.text(letters=LETTERS),
            r.text_literal,
            lambda: slice_of(r),
            lambda: r.number(integer=True, most=4, usage=""),
        )
        return f"{text} DELIMITED BY {r.pick(lambda: 'SIZE', lambda: piece(r))}"

    return f"STRING {r.some(source, 4)} INTO {r.text()}{pointer(r)}{overflow(r)}"


def unstring(r: Record) -> str:
    def delimiter() -> str:
        return r.rng.choice(["", "ALL "]) + piece(r)

    delimiters = r.maybe(0.85, lambda: " DELIMITED BY " + r.some(delimiter, 3, " OR "))

    def receiver() -> str:
        into = r.pick(
            r.text, r.text, lambda: r.text(justified=True), lambda: r.number(True, 5, usage="")
        )
        if delimiters:
            into += r.maybe(0.3, lambda: f" DELIMITER IN {r.text()}")
            into += r.maybe(0.3, lambda: f" COUNT IN {r.one_of([77])}")
        return into

    tallying = r.maybe(0.4, lambda: f" TALLYING IN {r.one_of(range(11))}")
    return (
        f"UNSTRING {r.text(12, r.rng.choice([LETTERS, '0129, ']))}{delimiters} "
        f"INTO {receiver()} {r.some(receiver)}{pointer(r)}{tallying}{overflow(r)}"
    )


def bounds(r: Record) -> str:
    words = r.rng.choice(["", "", "", "BEFORE", "AFTER", "AFTER BEFORE"]).split()
    return "".join(f" {word} INITIAL {piece(r)}" for word in words)


def inspect(r: Record) -> str:
    def count() -> str:
        what = r.pick(
            lambda: "CHARACTERS", lambda: f"ALL {piece(r)}", lambda: f"LEADING {piece(r)}"
        )
        return f"{r.one_of(range(11))} FOR {what}{bounds(r)}"

    def change() -> str:
        size = r.rng.choice([1, 1, 2])
        mode = r.rng.choice(["ALL", "ALL", "LEADING", "FIRST", "CHARACTERS"])
        if mode == "CHARACTERS":
            return f"CHARACTERS BY {piece(r, 1)}{bounds(r)}"
        by = r.pick(lambda: piece(r, size), lambda: r.text_literal(size, "xy"), lambda: "ZERO")
        return f"{mode} {piece(r, size)} BY {by}{bounds(r)}"

    subject = r.pick(
        *[lambda: r.text(r.rng.choice([5, 8, 12]), LETTERS)] * 6, lambda: slice_of(r)
    )
    if r.rng.random() < 0.08:
        number = r.number(integer=True, usage="")
        return f'INSPECT {number} TALLYING {r.one_of([0, 10])} FOR ALL "9" REPLACING ALL "0" BY "1"'
    return f"INSPECT {subject} " + r.pick(
        lambda: f"TALLYING {r.some(count)}",
        lambda: f"REPLACING {r.some(change)}",
        lambda: f"TALLYING {r.some(count, 2)} REPLACING {r.some(change, 2)}",
        lambda: f"CONVERTING {piece(r, 3)} TO {piece(r, 3)}{bounds(r)}",
    )
