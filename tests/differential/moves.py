"""Random MOVE, INITIALIZE and CORRESPONDING statements."""

from arithmetic import operand, rounded, size_error
from items import USAGES, Item, Record

FIGURATIVES = ["SPACES", "ZEROS", "LOW-VALUES", "HIGH-VALUES", "QUOTES", 'ALL "AB"', 'ALL "*"']


def any_item(r: Record) -> Item:
    return r.pick_item(r.number, r.number, r.text, r.text, r.edited, r.alphabetic, r.edited_text)


def any_group(r: Record) -> Item:
    return r.group([any_item(r) for _ in range(r.rng.randint(1, 3))])


def slice_of(r: Record) -> str:
    item = r.pick_item(r.text, r.text, lambda: r.numeric(6, 0, False, ""))
    start = r.rng.randint(1, item.size)
    length = r.rng.randint(1, item.size - start + 1)
    first = r.pick(lambda: str(start), lambda: r.one_of(range(1, start + 1)))
    count = r.pick(lambda: "", lambda: str(length), lambda: r.one_of(range(1, length + 1)))
    return f"{item}({first}:{count})"


def text_function(r: Record) -> str:
    return "FUNCTION " + r.pick(
        lambda: f"{r.rng.choice(['UPPER-CASE', 'LOWER-CASE', 'REVERSE', 'TRIM'])}({r.text()})",
        lambda: f"TRIM({r.text()} {r.rng.choice(['LEADING', 'TRAILING'])})",
        lambda: f"{r.rng.choice(['MAX', 'MIN'])}({r.text()} {r.text()})",
        lambda: f"CHAR({r.one_of(range(1, 257))})",
        lambda: f"UPPER-CASE({r.text(5)})(2:3)",
    )


def text_receiver(r: Record) -> str:
    return r.pick(r.text, lambda: r.text(justified=True), r.edited_text, lambda: slice_of(r))


def move_number(r: Record) -> str:
    sender = r.pick(lambda: operand(r), lambda: operand(r), lambda: r.number_literal(most=12))
    # GnuCOBOL's faults: MOVE of an item with P garbles a packed one, and can hang on a binary one.
    usages = [""] if any("P(" in item.clauses for item in r.items) else USAGES
    receivers = r.some(lambda: r.number(usage=r.rng.choice(usages)), 2)
    return f"MOVE {r.maybe(0.05, lambda: 'ZERO') or sender} TO {receivers}"


def edit(r: Record) -> str:
    sender = r.pick(lambda: r.number(most=7), lambda: operand(r))
    return f"MOVE {r.maybe(0.05, lambda: 'ZERO') or sender} TO {r.edited()}"


def de_edit(r: Record) -> str:
    edited = r.edited()
    receiver = r.pick(r.number, r.number, r.edited, r.text, r.edited_text)
    return f"MOVE {r.number(most=7)} TO {edited} MOVE {edited} TO {receiver}"


def move_to_text(r: Record) -> str:
    sender = r.pick(
        r.text,
        r.text_literal,
        r.alphabetic,
        r.edited_text,
        lambda: slice_of(r),
        lambda: text_function(r),
        lambda: r.number(integer=True),
        lambda: r.number(integer=True),
        lambda: r.numeric(3, -2, True, ""),
        lambda: r.number_literal(integer=True),
        lambda: r.rng.choice(FIGURATIVES),
    )
    return f"MOVE {sender} TO {r.some(lambda: text_receiver(r), 2)}"


def move_text_to_number(r: Record) -> str:
    sender = r.pick(
        lambda: r.text(letters="0123456789"),
        lambda: r.text(letters="0123456789"),
        lambda: r.text(letters="011259  .,-+A"),
        lambda: r.text_literal(letters="0123456789"),
    )
    return f"MOVE {sender} TO {r.pick(r.number, r.number, r.edited)}"


def move_group(r: Record) -> str:
    return r.pick(
        lambda: f"MOVE {any_group(r)} TO {any_item(r)}",
        lambda: f"MOVE {any_group(r)} TO {r.text(justified=True)}",
        lambda: f"MOVE {any_item(r)} TO {any_group(r)}",
        lambda: f"MOVE {any_group(r)} TO {any_group(r)}",
        lambda: f"MOVE {r.rng.choice(FIGURATIVES)} TO {any_group(r)}",
        # GnuCOBOL's fault: a literal's sign can reach a group.
        lambda: f"MOVE {r.number_literal(integer=True).lstrip('-')} TO {any_group(r)}",
    )


def initialize(r: Record) -> str:
    filler, covered, cover = r.text(), r.text(4), r.numeric(4, 0, False, "")
    filler.name = "FILLER"
    cover.clauses = f"REDEFINES {covered} {cover.clauses}"
    replacing = r.pick(
        lambda: "",
        lambda: "",
        lambda: f" REPLACING NUMERIC BY {r.number_literal()}",
        lambda: f" REPLACING ALPHANUMERIC BY {r.text_literal()} NUMERIC-EDITED BY 7",
    )
    # GnuCOBOL's fault: it copies a table's first row over the others, even what it leaves alone.
    table = r.group([any_item(r), any_item(r)], occurs=1 if replacing else 2)
    group = r.group([any_item(r), filler, covered, cover, table, any_item(r)])
    return f"INITIALIZE {r.pick(lambda: group, lambda: group, lambda: any_item(r))}{replacing}"


def table_row(r: Record) -> str:
    cell = r.pick_item(lambda: r.number(scaled=False), r.text)
    r.group([r.group([cell], occurs=3), r.flag()], occurs=2)

    def reference() -> str:
        row = r.pick(lambda: r.one_of([1, 2]), lambda: "2", lambda: f"{r.one_of([2, 3])} - 1")
        return f"{cell}({row}, {r.pick(lambda: r.one_of([1, 2, 3]), lambda: '1')})"

    return f"MOVE {reference()} TO {reference()}"


def overlap(r: Record) -> str:
    item, length = r.text(8), r.rng.randint(1, 5)
    return f"MOVE {item}({r.rng.randint(1, 4)}:{length}) TO {item}({r.rng.randint(1, 4)}:{length})"


def set_condition(r: Record) -> str:
    name = r.new_name()
    if r.rng.random() < 0.5:
        item, values = r.numeric(3, 1, True, r.rng.choice(USAGES)), ["-1.5", "ZERO", "2 THRU 7"]
    else:
        item, values = r.text(3), ['"A" "B"', "SPACES", "ZERO", '"X" THRU "Z"', 'ALL "*"']
    item.conditions.append(f"{name} VALUE {r.rng.choice(values)}")
    return f"SET {name} TO TRUE"


def corresponding(r: Record) -> str:
    groups = []
    for _ in range(2):
        children = [r.number(scaled=False), r.number(scaled=False), r.text(), r.number()]
        for child, suffix in zip(children, "ABC"):
            child.name = f"{r.name}-{suffix}"
        r.rng.shuffle(children)
        groups.append(r.group(children))
    first, second = groups
    return r.pick(
        lambda: f"MOVE CORRESPONDING {first} TO {second}",
        lambda: f"ADD CORRESPONDING {first} TO {second}{rounded(r)}{size_error(r)}",
        lambda: f"SUBTRACT CORR {first} FROM {second}{rounded(r)}{size_error(r)}",
    )
