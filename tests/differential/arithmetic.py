"""Random arithmetic statements, and random calls of the numeric functions."""

from items import Record


def operand(r: Record) -> str:
    return r.pick(r.number, r.number, r.number, r.number_literal)


def divisor(r: Record) -> str:
    """The compiler refuses a literal zero; an item can still hold one."""
    text = operand(r)
    return text if text.strip("-0.") else "3"


def rounded(r: Record) -> str:
    return r.maybe(0.35, lambda: " ROUNDED")


def updated(r: Record) -> str:
    """GnuCOBOL's fault: without ROUNDED, it cuts an integer before adding it to an item with P."""
    item = r.number()
    return f"{item}{' ROUNDED' if item.scale < 0 else rounded(r)}"


def giving(r: Record) -> str:
    return r.pick(r.number, r.number, r.number, r.number, r.edited) + rounded(r)


def size_error(r: Record) -> str:
    if r.rng.random() < 0.6:
        return ""
    flag = r.flag()
    on, off = f' ON SIZE ERROR MOVE "E" TO {flag}', f' NOT ON SIZE ERROR MOVE "K" TO {flag}'
    # GnuCOBOL's fault: NOT ON SIZE ERROR alone does not guard a COMP-5 item.
    guards = not any("COMP-5" in entry for item in r.items for entry in item.entries(1))
    return r.rng.choice([on, on, on + off] + [off] * guards)


def power(r: Record) -> str:
    # GnuCOBOL's fault: a negative literal exponent spoils that literal for later statements.
    exponent = r.pick(lambda: r.one_of([-2, -1, 0, 1, 2, 3, 7]), lambda: r.rng.choice("01235"))
    if r.rng.random() < 0.05:
        exponent = f"{r.one_of([1, 2, 3])} ** {r.one_of([0, 1, 2])}"
    return f"{r.number(most=5)} ** {exponent}"


def expression(r: Record, depth: int) -> str:
    if depth == 0:
        return r.pick(*[r.number] * 10, lambda: f"(- {r.number()})", lambda: f"({power(r)})")
    operator = r.rng.choice("+-*/")
    left = expression(r, r.rng.randrange(depth))
    right = r.pick(lambda: divisor(r), lambda: expression(r, r.rng.randrange(depth)))
    if r.rng.random() < 0.15:
        left, right = right, left
    return r.rng.choice(["{} {} {}", "({} {} {})"]).format(left, operator, right)


def compute(r: Record) -> str:
    value = r.pick(*[lambda: expression(r, r.rng.randint(1, 3))] * 8, lambda: operand(r))
    return f"COMPUTE {r.some(lambda: giving(r), 2)} = {value}{size_error(r)}"


def add_or_subtract(r: Record) -> str:
    verb, word = r.rng.choice([("ADD", "TO"), ("SUBTRACT", "FROM")])
    rest = r.pick(
        lambda: r.some(lambda: updated(r), 2),
        lambda: str(r.number(integer=True)),
        lambda: f"{operand(r)} GIVING {r.some(lambda: giving(r), 2)}",
    )
    return f"{verb} {r.some(lambda: operand(r))} {word} {rest}{size_error(r)}"


def multiply_or_divide(r: Record) -> str:
    return r.pick(
        lambda: f"MULTIPLY {operand(r)} BY {r.some(lambda: updated(r), 2)}",
        lambda: f"MULTIPLY {operand(r)} BY {operand(r)} GIVING {giving(r)}",
        lambda: f"DIVIDE {divisor(r)} INTO {r.some(lambda: updated(r), 2)}",
        lambda: f"DIVIDE {divisor(r)} INTO {operand(r)} GIVING {giving(r)}",
        lambda: f"DIVIDE {operand(r)} BY {divisor(r)} GIVING {giving(r)}",
        lambda: f"DIVIDE {operand(r)} BY {divisor(r)} GIVING {giving(r)} REMAINDER {r.number()}",
        lambda: f"DIVIDE {divisor(r)} INTO {r.number()} GIVING {giving(r)} REMAINDER {r.number()}",
    ) + size_error(r)


def floating(r: Record) -> str:
    return r.pick(
        lambda: f"MOVE {operand(r)} TO {r.real()}",
        lambda: f"MOVE {r.real()} TO {r.pick(r.number, r.real)}",
        lambda: f"COMPUTE {r.real()} = {r.real()} {r.rng.choice('+-*/')} {divisor(r)}",
        lambda: f"COMPUTE {giving(r)} = {r.real()} {r.rng.choice('+-*')} {operand(r)}",
        lambda: f"ADD {operand(r)} TO {r.real()}",
    )


def exact_function(r: Record) -> str:
    choice = r.rng.choice
    days = [1, 59, 60, 36524, 143951, 154557, 3067671]
    dates = [16010101, 19000228, 20000229, 20241231, 99991231]
    return "FUNCTION " + r.pick(
        lambda: f"{choice(['ABS', 'INTEGER', 'INTEGER-PART', 'SIGN'])}({r.number()})",
        lambda: f"{choice(['MOD', 'REM'])}({r.number(integer=True)} {r.one_of([-7, 2, 10, 97])})",
        lambda: choice(["MAX", "MIN", "ORD-MAX", "ORD-MIN", "RANGE", "SUM", "MEAN", "MEDIAN"])
        + f"({r.number()}, {r.some(lambda: operand(r), 3, ', ')})",
        lambda: f"{choice(['MIDRANGE', 'VARIANCE'])}({r.number(most=7)} {r.number(most=7)})",
        lambda: f"{choice(['INTEGER', 'ABS'])}({r.number(most=9)} / {r.one_of([-7, 3, 4])} + 1)",
        lambda: f"FACTORIAL({r.one_of(range(15))})",
        lambda: f"{choice(['DATE', 'DAY'])}-OF-INTEGER({r.one_of(days)})",
        lambda: f"INTEGER-OF-DATE({r.one_of(dates)})",
        lambda: f"INTEGER-OF-DAY({r.one_of([1601001, 2000366, 2023365])})",
        lambda: f"TEST-DATE-YYYYMMDD({r.one_of(dates + [0, 19000229, 20241301, 20240100])})",
        lambda: f"ORD({r.text(1)})",
        lambda: f"LENGTH({r.text()})",
        lambda: f"TEST-NUMVAL{choice(['', '-C'])}({r.text(4, '   0112.,+-$CR')})",
        lambda: f"NUMVAL({r.group([r.text(1, ' +-'), r.text(3, '0159'), r.text(1, '. 5')])})",
        lambda: f"NUMVAL-C({r.group([r.text(1, ' $-'), r.text(2, '019'), r.text(1, ',.5')])})",
    )


def real_function(r: Record) -> str:
    name = r.rng.choice(["SQRT", "LOG", "LOG10", "EXP", "SIN", "COS", "TAN", "ATAN"])
    argument = r.one_of([2, 3, 5, 7, 11, 13])
    return r.pick(
        lambda: f"FUNCTION {name}({argument})",
        lambda: f"FUNCTION {r.rng.choice(['ASIN', 'ACOS'])}({r.numeric(3, 3, True, '')})",
        lambda: f"FUNCTION ANNUITY(0.0725 {argument})",
        lambda: f"FUNCTION PRESENT-VALUE(0.07 {argument} {r.number(most=7)})",
        lambda: f"{argument} ** {r.rng.choice(['0.6848', '1.5', '2.25'])}",
    )


def move_function(r: Record) -> str:
    value = exact_function(r)
    # GnuCOBOL's fault: a value beyond 64 bits can wrap on its way into a COMP item.
    is_short = all(item.digits - item.scale < 8 for item in r.items) and "VARIANCE" not in value
    if is_short:
        return f"MOVE {value} TO {r.number(most=7)}"
    return f"MOVE {value} TO {r.number(usage=r.rng.choice(['', 'COMP-3', 'COMP-5']))}"


def function(r: Record) -> str:
    return r.pick(
        lambda: f"COMPUTE {giving(r)} = {exact_function(r)}",
        lambda: f"COMPUTE {giving(r)} = {exact_function(r)} {r.rng.choice('+-*/')} {divisor(r)}",
        lambda: move_function(r),
        lambda: f"COMPUTE {giving(r)} = {real_function(r)}",
    )
