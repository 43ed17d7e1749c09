"""Random conditions, in IF, EVALUATE and SEARCH."""

from arithmetic import operand
from items import Item, Record, encode
from moves import FIGURATIVES, any_group, slice_of

RELATIONS = ["=", "<", ">", "<=", ">=", "NOT =", "NOT <", "NOT >"]


def small(r: Record) -> Item:
    return r.one_of(range(-2, 4))


def literal_for(r: Record, item: Item) -> str:
    """GnuCOBOL's fault: it folds a test against a literal that the item could not hold."""
    integers = item.digits - item.scale
    if item.scale < 0 or integers < 1:
        return "0"
    literal = r.number_literal(most=integers)
    return literal if item.signed else literal.lstrip("-")


def number_relation(r: Record) -> str:
    relation = r.rng.choice(RELATIONS)
    item = r.number()
    return r.pick(
        lambda: f"{item} {relation} {r.number()}",
        lambda: f"{item} {relation} {literal_for(r, item)}",
        lambda: f"{item} {relation} ZERO",
        lambda: f"{small(r)} {relation} {small(r)}",
        lambda: f"{item} {relation} {operand(r)} {r.rng.choice('+-*')} {r.number()}",
        lambda: f"{r.number()} / {r.one_of([-3, 2, 7, 100])} {relation} {item}",
        lambda: f"{small(r)} / 3 * 3 {relation} {small(r)}",
        lambda: f"{item} IS {r.rng.choice(['POSITIVE', 'NEGATIVE', 'NOT NEGATIVE'])}",
        lambda: f"{r.real()} {relation} {r.pick(r.real, lambda: item)}",
    )


def text_relation(r: Record) -> str:
    def text() -> Item:
        return r.text(r.rng.randint(1, 3), "A 01")

    def integer() -> Item:
        return r.numeric(2, 0, r.rng.random() < 0.5, "")

    relation = r.rng.choice(RELATIONS)
    return r.pick(
        lambda: f"{text()} {relation} {text()}",
        lambda: f"{text()} {relation} {r.text_literal(letters='A 01')}",
        lambda: f"{text()} {relation} {r.rng.choice(FIGURATIVES)}",
        lambda: f"{text()} {relation} {r.rng.choice(['0', '1', '01', '10'])}",
        lambda: f"{integer()} {relation} {text()}",
        lambda: f"{integer()} {relation} {r.text_literal(2, '01')}",
        lambda: f"{any_group(r)} {relation} {text()}",
        lambda: f"{r.group([text()])} {relation} {r.number(integer=True, most=3)}",
        lambda: f"{slice_of(r)} {relation} {r.text_literal()}",
        lambda: f"{r.edited()} {relation} {r.rng.choice(['SPACES', 'ZERO'])}",
    )


def class_condition(r: Record) -> str:
    if r.rng.random() < 0.5:
        word = r.rng.choice(["NUMERIC", "ALPHABETIC", "ALPHABETIC-UPPER", "ALPHABETIC-LOWER"])
        return f"{r.text(2, r.rng.choice(['0129 A', 'AZaz 1']))} IS {word}"
    item = r.number(most=4, usage=r.rng.choice(["", "COMP-3"]))
    valid = item.sample
    spoiled = b" 0A}+-\x00\x1c\x1d\x1f\x1b\xa1"
    item.sample = lambda rng: bytes(
        rng.choice(spoiled) if rng.random() < 0.3 else byte for byte in valid(rng)
    )
    return f"{item} IS {r.rng.choice(['', 'NOT '])}NUMERIC"


def condition_name(r: Record) -> str:
    name = r.new_name()
    if r.rng.random() < 0.5:
        item, values = small(r), ["0", "-2 THRU 0", "1 3", "ZERO 2 THRU 3"]
    else:
        item, values = r.text(2, "AB 0"), ['"A"', "SPACES", '"A" THRU "B"', '"00" "AB"', "ZERO"]
    item.conditions.append(f"{name} VALUE {r.rng.choice(values)}")
    return name


def abbreviated(r: Record) -> str:
    def value() -> str:
        return r.pick(lambda: small(r), lambda: r.rng.choice("0123"))

    def more() -> str:
        lead = r.rng.choice(["", "", "NOT ", r.rng.choice(RELATIONS) + " "])
        return f"{r.rng.choice(['AND', 'OR'])} {lead}{value()}"

    return f"{small(r)} {r.rng.choice(RELATIONS)} {value()} {r.some(more)}"


def condition(r: Record, depth: int) -> str:
    if depth == 0:
        makers = [number_relation, text_relation] * 2 + [class_condition, condition_name]
        return r.rng.choice(makers)(r)
    left, right = condition(r, r.rng.randrange(depth)), condition(r, r.rng.randrange(depth))
    return r.rng.choice(["{} AND {}", "{} OR {}", "({} OR {})", "NOT ({} AND {})"]).format(
        left, right
    )


def branch(r: Record) -> str:
    flag = r.flag()
    test = r.pick(
        *[lambda: condition(r, r.rng.choice([0, 0, 1, 2]))] * 15,
        *[lambda: abbreviated(r)] * 3,
        # GnuCOBOL's fault: it refuses some conditions that go on after IS ZERO.
        lambda: f"{r.number()} IS {r.rng.choice(['', 'NOT '])}ZERO",
    )
    return f'IF {test} MOVE "Y" TO {flag} ELSE MOVE "N" TO {flag}'


def evaluate(r: Record) -> str:
    flag = r.flag()
    objects = ["ANY", "0", "1 THRU 2", "NOT 1", "NOT -1 THRU 1", "ZERO"]
    arms = [
        f'WHEN {r.rng.choice(objects)} ALSO {condition(r, 0)} MOVE "{arm}" TO {flag}'
        for arm in range(r.rng.randint(1, 3))
    ]
    return f'EVALUATE {small(r)} ALSO TRUE {" ".join(arms)} WHEN OTHER MOVE "O" TO {flag}'


def search(r: Record) -> str:
    index, rows = r.new_name(), r.rng.randint(2, 7)
    key, found = r.one_of(range(9)), r.numeric(2, 0, False, "")
    wanted = r.one_of(range(9))
    order = r.rng.choice(["", "ASCENDING", "DESCENDING"])
    table = r.group([key], rows, f"{order} KEY {key} " * bool(order) + f"INDEXED BY {index}")
    rest = f"{table} AT END MOVE 99 TO {found} WHEN {key}({index}) = {wanted} "
    rest += f"SET {found} TO {index}"
    if not order:
        return f"SET {index} TO {r.one_of(range(1, rows + 1))} SEARCH {rest}"
    table.sample = lambda rng: b"".join(
        encode(key, value)
        for value in sorted(rng.choices(range(9), k=rows), reverse=order == "DESCENDING")
    )
    return f"SEARCH ALL {rest}"


def spaces_in_number(r: Record) -> str:
    item, flag = r.numeric(r.rng.randint(2, 8), r.rng.choice([0, 0, 2]), False, ""), r.flag()
    item.sample = lambda rng: bytes(rng.choices(rng.choice([b" ", b" 059"]), k=item.size))
    other = r.pick(
        lambda: r.numeric(item.digits, item.scale, False, ""),
        lambda: r.number(scaled=False),
        lambda: literal_for(r, item),
        lambda: "ZERO",
    )
    test = r.rng.choice(["{0} {1} {2}", "{0} {1} {2}", "{2} {1} {0}"])
    return r.pick(
        lambda: f'IF {test.format(item, r.rng.choice(RELATIONS), other)} MOVE "Y" TO {flag}',
        lambda: f"MOVE {item} TO {r.pick(lambda: r.number(scaled=False), r.text)}",
        lambda: f"COMPUTE {r.number()} = {item} + {other}",
        lambda: f"ADD {item} TO {r.number(scaled=False)}",
        lambda: f"SUBTRACT {item} FROM {r.number(scaled=False)}",
        lambda: f"ADD {r.number_literal()} TO {item}",
    )


def loop(r: Record) -> str:
    counter, total = r.numeric(3, 1, True, r.rng.choice(["", "COMP-3", "COMP"])), r.number()
    test = r.rng.choice(["", "WITH TEST AFTER "])
    return (
        f"PERFORM {test}VARYING {counter} FROM {small(r)} BY {r.rng.choice(['1', '0.7'])} "
        f"UNTIL {counter} > {small(r)} ADD {counter} TO {total} END-PERFORM"
    )
