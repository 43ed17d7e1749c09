"""Random static SQL on three tables, with random rows and host variables."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

DEFINITIONS = """
CREATE TABLE BANK.OWNER (
  ID INTEGER NOT NULL PRIMARY KEY, NAME VARCHAR(8) NOT NULL WITH DEFAULT, TIER CHAR(2),
  BORN DATE, SCORE SMALLINT DEFAULT 7, UNIQUE (TIER, BORN));
CREATE TABLE BANK.ACCOUNT (
  NO CHAR(4) NOT NULL PRIMARY KEY, HOLDER INTEGER REFERENCES BANK.OWNER ON DELETE SET NULL,
  BALANCE DECIMAL(7,2) NOT NULL WITH DEFAULT, OPENED DATE NOT NULL WITH DEFAULT, TOUCHED TIMESTAMP);
CREATE TABLE BANK.ENTRY (
  ACCT CHAR(4) NOT NULL, SEQ SMALLINT NOT NULL, AMOUNT DECIMAL(5,3), MEMO VARCHAR(6) DEFAULT 'NONE',
  TOTAL BIGINT, CUTOFF TIME, PRIMARY KEY (ACCT, SEQ),
  FOREIGN KEY (ACCT) REFERENCES BANK.ACCOUNT ON DELETE CASCADE);
"""
TABLES = {
    "OWNER": {"ID": "whole", "NAME": "text", "TIER": "text", "BORN": "date", "SCORE": "whole"},
    "ACCOUNT": {"NO": "text", "HOLDER": "whole", "BALANCE": "decimal", "OPENED": "date",
                "TOUCHED": "timestamp"},
    "ENTRY": {"ACCT": "text", "SEQ": "whole", "AMOUNT": "decimal", "MEMO": "text",
              "TOTAL": "whole", "CUTOFF": "time"},
}
KEYS = {"OWNER": ["ID"], "ACCOUNT": ["NO"], "ENTRY": ["ACCT", "SEQ"]}
LINKS = {("OWNER", "ACCOUNT"): ("ID", "HOLDER"), ("ACCOUNT", "ENTRY"): ("NO", "ACCT")}
KINDS = ["whole", "whole", "decimal", "decimal", "text", "text", "date", "timestamp", "time"]

TEXTS = ["", "A", "AB", "ab", "A B", " B", "A%", "A_", "B1", "12", "O'K", "A\\"]
DATES = ["2023-01-31", "2023-12-31", "2024-01-31", "2024-02-29", "2024-03-01", "2025-02-28"]
TIMES = ["00:00:00", "09:30:15", "23:59:59"]
DECIMALS = ["0.00", "1.00", "-1.00", "2.50", "-2.55", "0.05", "12.75", "99.99"]
PATTERNS = ["A%", "%B", "_B%", "%", "A_", "AB  ", "%\\%", "% "]
HOSTS = {"whole": [":H-WHOLE", ":H-SMALL:H-NULL"], "decimal": [":H-PACKED", ":H-ZONED:H-NULL"],
         "text": [":H-TEXT", ":H-TEXT:H-NULL", ":H-VARYING"], "date": ["DATE(:H-DATE)"],
         "time": ["TIME(:H-TIME)"], "timestamp": ["TIMESTAMP(:H-STAMP)"]}
STRINGS = {"date": ":H-DATE", "time": ":H-TIME", "timestamp": ":H-STAMP"}

# Each kind's values that are made of others. A word in braces is a value of that kind.
FORMS = {
    "whole": [
        "{whole} + {whole}", "({whole} - {whole})", "{whole} * {whole}", "{whole} / 2",
        "({whole}) / ({whole})", "(- ({whole}))", "ABS({whole})", "MOD({whole}, 3)",
        "ROUND({whole} * 7, -1)", "INTEGER({decimal})", "SMALLINT({decimal})", "BIGINT({whole})",
        "CAST({decimal} AS INTEGER)", "LENGTH({text})", "YEAR({date})", "MONTH({date})",
        "DAY({timestamp})", "(DAYS({date}) - DAYS({date}))"],
    "decimal": [
        "{decimal} + {whole}", "({decimal} - {decimal})", "{decimal} * {decimal}", "{decimal} / 4",
        "({whole}) / 3.0", "ABS({decimal})", "ROUND({decimal}, 1)", "DECIMAL({decimal}, 7, 1)",
        "MOD({decimal}, 2)", "CAST({whole} AS DECIMAL(9, 2))"],
    "text": [
        "{text} || {text}", "{text} CONCAT {text}", "CONCAT({text}, '-')", "UPPER({text})",
        "LCASE({text})", "STRIP({text})", "LTRIM({text})", "RTRIM({text})",
        "SUBSTR({text} || 'XYZ', 2, 2)", "SUBSTR({text} || 'XY', 2)", "CHAR({date}, USA)",
        "CHAR({date}, EUR)", "CHAR({date})", "CHAR({time})", "CHAR({timestamp})"],
    "date": [
        "{date} + 1 MONTH", "{date} - 1 YEAR", "{date} + :H-WHOLE DAYS", "{date} - 13 MONTHS",
        "{date} + (MOD({whole}, 5)) MONTHS", "DATE({timestamp})", "CURRENT DATE",
        "COALESCE({date}, '2024-01-31')"],
    "time": ["TIME({timestamp})", "CURRENT TIME"],
    "timestamp": [
        "{timestamp} - 1 DAY", "{timestamp} + 12 MONTHS", "TIMESTAMP({date}, {time})",
        "CURRENT TIMESTAMP", "TIMESTAMP_FORMAT('24-02-29 10:11:12', 'YY-MM-DD HH24:MI:SS')",
        "TIMESTAMP_FORMAT(CHAR({date}), 'YYYY-MM-DD')"],
}


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def random_rows(rng: Random) -> dict[str, list[dict[str, object]]]:
    """They keep to the keys, and have few different values, so that joins and groups meet."""
    def maybe(value: object) -> object:
        return None if rng.random() < 0.25 else value

    owners = list({(row["TIER"], row["BORN"]): row for row in (
        {"ID": number, "NAME": rng.choice(TEXTS), "TIER": maybe(rng.choice(TEXTS[:4])),
         "BORN": maybe(rng.choice(DATES)), "SCORE": maybe(rng.randint(-2, 3))}
        for number in rng.sample(range(6), rng.choice([0, 1, 2, 3, 4, 5])))}.values())
    accounts = [
        {"NO": number, "HOLDER": maybe(rng.choice(owners)["ID"]) if owners else None,
         "BALANCE": rng.choice(DECIMALS), "OPENED": rng.choice(DATES),
         "TOUCHED": maybe(f"{rng.choice(DATES)}T{rng.choice(TIMES)}.{rng.choice('05')}00000")}
        for number in rng.sample(TEXTS, rng.choice([0, 1, 2, 3, 4, 5]))]
    entries = [
        {"ACCT": account["NO"], "SEQ": number, "AMOUNT": maybe(rng.choice(DECIMALS) + "5"),
         "MEMO": maybe(rng.choice(TEXTS)), "TOTAL": maybe(rng.randint(-3, 9)),
         "CUTOFF": maybe(rng.choice(TIMES))}
        for account in accounts for number in rng.sample(range(4), rng.randint(0, 2))]
    return {"OWNER": owners, "ACCOUNT": accounts, "ENTRY": entries}


def random_hosts(rng: Random) -> dict[str, object]:
    odd_dates = ["2/29/2024", "01.03.2024", "2024-3-1", "2023-02-29", "TOMORROW"]
    return {
        "H-WHOLE": rng.randint(-1, 5), "H-SMALL": rng.randint(0, 3),
        "H-NULL": rng.choice([0, 0, 0, -1]), "H-PACKED": rng.choice(DECIMALS),
        "H-ZONED": rng.choice(DECIMALS) + rng.choice("09"), "H-TEXT": rng.choice(TEXTS),
        "H-LENGTH": rng.randint(0, 4), "H-LETTERS": rng.choice(TEXTS + PATTERNS),
        "H-DATE": rng.choice(DATES * 4 + odd_dates),
        "H-TIME": rng.choice(TIMES + ["09.30.15", "9.30", "09.30.15"]),
        "H-STAMP": f"{rng.choice(DATES)}-{rng.choice(TIMES).replace(':', '.')}.500000",
        "$clock": f"{rng.choice(DATES)}T{rng.choice(TIMES)}.75"}


@dataclass
class Query:
    items: list[str]
    kinds: list[str]
    rest: str

    def text(self, into: str = "") -> str:
        return f"SELECT {', '.join(self.items)} {into} {self.rest}"


class Writer:
    """Writes one statement. `columns` are those in scope, each with its kind."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.columns: list[tuple[str, str]] = []
        self.aliases = 0

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def constant(self, kind: str) -> str:
        rng = self.rng
        if kind in STRINGS or self.chance(0.5):
            return rng.choice(HOSTS[kind])
        return (str(rng.randint(0, 4)) if kind == "whole"
                else rng.choice(DECIMALS) if kind == "decimal" else quoted(rng.choice(TEXTS)))

    def value(self, kind: str, depth: int = 2) -> str:
        own = [name for name, its in self.columns if its == kind]
        if depth == 0 or self.chance(0.5):
            return self.rng.choice(own) if own and self.chance(0.8) else self.constant(kind)
        form = self.rng.choice(FORMS[kind]) if self.chance(0.7) else self.rng.choice([
            "COALESCE({same}, {same})", "VALUE({same}, {same}, {same})", "NULLIF({same}, {same})",
            "CASE WHEN {condition} THEN {same} ELSE {same} END", "{subquery}",
            "CASE {whole} WHEN 1 THEN {same} WHEN 2 THEN {same} END"])
        first, *parts = form.split("{")
        for part in parts:
            name, _, rest = part.partition("}")
            first += (self.condition(depth - 1) if name == "condition"
                      else self.scalar_query(kind) if name == "subquery"
                      else self.value(kind if name == "same" else name, depth - 1)) + rest
        return first

    def stored(self, kind: str) -> str:
        """A value to compare a column with, or to assign to it."""
        if kind in STRINGS and self.chance(0.4):
            is_literal = kind == "date" and self.chance(0.5)
            return quoted(self.rng.choice(DATES)) if is_literal else STRINGS[kind]
        if kind in ("whole", "decimal"):
            kind = self.rng.choice([kind, kind, "whole", "decimal"])
        return self.value(kind, 1)

    def within(self, write: Callable[[str], str]) -> str:
        """A subquery, for which `write` gets the FROM clause."""
        outer = list(self.columns)
        text = write(self.source(self.rng.choice(list(TABLES)))[0])
        self.columns = outer
        return f"({text})"

    def scalar_query(self, kind: str) -> str:
        if self.aliases > 4:
            return self.constant(kind)

        def write(table: str) -> str:
            own = [name for name, its in self.columns
                   if its == kind and name.startswith(table.split()[-1])]
            item = f"MAX({own[0]})" if own and self.chance(0.8) else self.value(kind, 0)
            return f"SELECT {item} FROM {table} WHERE {self.condition(0)}"

        return self.within(write)

    def predicate(self, depth: int) -> str:
        rng = self.rng
        left, kind = rng.choice(self.columns) if self.columns else (":H-WHOLE", "whole")
        if depth > 0 and self.chance(0.3):
            left = self.value(kind, depth)
        negated = rng.choice(["", "", "NOT "])
        shape = rng.randrange(10 if depth > 0 and self.aliases < 4 else 8)
        if shape == 0:
            return f"{left} IS {negated}NULL"
        if shape == 1:
            return f"{left} {negated}BETWEEN {self.stored(kind)} AND {self.stored(kind)}"
        if shape == 2:
            return f"{left} {negated}IN ({self.stored(kind)}, {self.stored(kind)})"
        if shape in (3, 4) and kind == "text":
            patterns = [*map(quoted, PATTERNS), ":H-VARYING", ":H-TEXT", "'A!%%' ESCAPE '!'"]
            return f"{left} {negated}LIKE {rng.choice(patterns)}"
        if shape == 8:
            return f"{negated}EXISTS " + self.within(
                lambda table: f"SELECT 1 FROM {table} WHERE {self.condition(0)}")
        if shape == 9:
            return f"{left} {negated}IN " + self.within(
                lambda table: f"SELECT {self.value(kind, 0)} FROM {table}")
        return f"{left} {rng.choice('= = <> < <= > >= != ^='.split())} {self.stored(kind)}"

    def condition(self, depth: int = 2) -> str:
        if depth == 0 or self.chance(0.5):
            return self.predicate(depth)
        form = self.rng.choice(["{} AND {}", "({} OR {})", "{} OR {}", "NOT ({} AND {})"])
        return form.format(self.condition(depth - 1), self.condition(depth - 1))

    def where(self) -> str:
        return f"WHERE {self.condition()}" if self.chance(0.75) else ""

    def source(self, table: str) -> tuple[str, str]:
        self.aliases += 1
        alias = f"T{self.aliases}"
        self.columns += [(f"{alias}.{name}", kind) for name, kind in TABLES[table].items()]
        return f"{self.rng.choice(['', 'BANK.'])}{table} {alias}", alias

    def joined(self) -> str:
        names = list(TABLES)[::self.rng.choice([1, -1])]
        first = self.rng.randrange(3)
        names = names[first:first + self.rng.choice([1, 1, 2, 2, 3])]
        text, previous = self.source(names[0])
        for left, right in zip(names, names[1:]):
            own, alias = self.source(right)
            mine, its = LINKS.get((left, right)) or LINKS[right, left][::-1]
            on = f"{previous}.{mine} = {alias}.{its}"
            on += f" AND {self.condition(0)}" if self.chance(0.3) else ""
            verb = self.rng.choice(["JOIN", "INNER JOIN", "LEFT JOIN", "LEFT OUTER JOIN", ","])
            text += f", {own}" if verb == "," and right == names[-1] else (
                f" {verb.replace(',', 'JOIN')} {own} ON {on}")
            previous = alias
        return text

    def aggregate(self) -> tuple[str, str]:
        name, kind = self.rng.choice(self.columns)
        adds = ["SUM", "AVG"] if kind in ("whole", "decimal") else []
        function = self.rng.choice(["COUNT", "MIN", "MAX", *adds, *adds])
        if function == "COUNT" and self.chance(0.5):
            return "COUNT(*)", "whole"
        if adds and self.chance(0.3):
            name += " * 3"
        text = f"{function}({self.rng.choice(['', '', 'DISTINCT '])}{name})"
        return text, "whole" if function == "COUNT" else kind

    def query(self, is_cursor: bool) -> Query:
        rng = self.rng
        rest = f"FROM {self.joined()} {self.where()}"
        if self.chance(0.4):
            keys = rng.sample(self.columns, rng.randint(0, 2) if is_cursor else 0)
            pairs = keys + [self.aggregate() for _ in range(rng.randint(1, 2))]
            rest += f" GROUP BY {', '.join(name for name, _ in keys)}" if keys else ""
            if self.chance(0.3):
                item, kind = self.aggregate()
                rest += f" HAVING {item} {rng.choice(['>', '<=', '<>'])} {self.constant(kind)}"
        else:
            pairs = [(self.value(kind), kind) for kind in rng.choices(KINDS, k=rng.randint(1, 3))]
        query = Query([text for text, _ in pairs], [kind for _, kind in pairs], rest)
        places = rng.sample(range(1, len(pairs) + 1), len(pairs))
        is_cut = self.chance(0.15 if is_cursor else 0.6)
        places = places if is_cut else places[:rng.randint(0, len(places)) * is_cursor]
        if places:
            query.rest += " ORDER BY " + ", ".join(
                f"{place}{rng.choice(['', ' ASC', ' DESC'])}" for place in places)
        if is_cut:
            query.rest += f" FETCH FIRST {'3 ROWS' if is_cursor else 'ROW'} ONLY"
        query.rest += rng.choice(["", "", " WITH UR"])
        if self.chance(0.2):
            query.items[0] = "DISTINCT " + query.items[0]
        return query

    def assigned(self, kind: str) -> str:
        return self.rng.choice(["NULL", "DEFAULT"]) if self.chance(0.1) else self.stored(kind)

    def insert(self) -> str:
        table = self.rng.choice(list(TABLES))
        names = [name for name in TABLES[table] if name in KEYS[table] or self.chance(0.5)]
        head = f"INSERT INTO {table} ({', '.join(names)})"
        if self.chance(0.3):
            source = self.joined()
            items = [self.value(TABLES[table][name], 1) for name in names]
            return f"{head} SELECT {', '.join(items)} FROM {source} {self.where()}"
        values = [(self.stored if name in KEYS[table] else self.assigned)(TABLES[table][name])
                  for name in names]
        return f"{head} VALUES ({', '.join(values)})"

    def change(self, table: str, where: str | None = None) -> str:
        source = self.source(table)[0]
        if self.chance(0.35):
            return f"DELETE FROM {source} {where or self.where()}"
        names = self.rng.sample(list(TABLES[table]), self.rng.randint(1, 2))
        sets = [f"{name} = " + (self.stored if name in KEYS[table] else self.assigned)(
            TABLES[table][name]) for name in names]
        return f"UPDATE {source} SET {', '.join(sets)} {where or self.where()}"
