"""Compares an answer with what a fixture expects, as `cobeq run` does.

Written by `cobeq export`, which replaces this file.
"""
from __future__ import annotations

import datetime
import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from cobeq_json import Number, write

EFFECT_KEYS = ("$display", "$written", "$files", "$tables", "$calls")
STORED = {"$files": "file", "$tables": "table"}
GIVEN_KEYS = ("$clock", "$replies", "$before")
DECIMAL = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE]([-+]?\d+))?", re.ASCII)
# How a suite writes a number as a string: "12.00", but not "007".
WRITTEN_NUMBER = re.compile(r"(?!-[0.]*$)-?(?:(?:0|[1-9]\d*)\.\d+|[1-9]\d{15,})", re.ASCII)
TIME = re.compile(r"(?:(\d{4}-\d\d-\d\d)[T ])?(\d\d:\d\d)(?::(\d\d)(?:\.(\d+))?)?", re.ASCII)
MOST_PLACES = 400
NOTHING = object()


class Spot(NamedTuple):
    """Where a value stands in an answer."""
    level: str  # answer, $written, $files, file, $tables, table, $calls, call or plain
    path: str  # $calls[3].COMMAREA.ER-CODE
    name: str  # As the suite describes it: CICS LINK ERRLOG01.COMMAREA.ER-CODE

    def member(self, key: str) -> Spot:
        if self.level == "answer":
            return Spot(key if key in ("$written", "$calls", *STORED) else "plain", key, key)
        name = key if self.level in ("$written", *STORED) else f"{self.name}.{key}"
        return Spot(STORED.get(self.level, "plain"), f"{self.path}.{key}", name)

    def entry(self, index: int, expected: Any) -> Spot:
        call = _name_of_call(expected) if self.level == "$calls" else None
        path = f"{self.path}[{index}]"
        return Spot("plain", path, self.name) if call is None else Spot("call", path, call)


ANSWER = Spot("answer", "", "")


def _name_of_call(call: Any) -> str | None:
    name = call.get("call") if isinstance(call, dict) else None
    return name if isinstance(name, str) else None


def decimal_of(value: Any) -> Fraction | None:
    text = value.text if isinstance(value, Number) else value
    match = DECIMAL.fullmatch(text) if isinstance(text, str) and len(text) <= MOST_PLACES else None
    return Fraction(Decimal(text)) if match and abs(int(match[1] or 0)) <= MOST_PLACES else None


def bytes_of(value: Any) -> str | None:
    digits = value.get("hex") if isinstance(value, dict) and len(value) == 1 else None
    is_hex = isinstance(digits, str) and re.fullmatch("(?:[0-9a-fA-F]{2})*", digits)
    return str(digits).lower() if is_hex else None


def _is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip(" "))


def _holds_anything(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(_holds_anything, value.values()))
    return value is not None and value != []


def _tells_of_an_effect(key: str, value: Any) -> bool:
    if key in ("$abend", "$returnCode"):
        return value is not None and (key == "$abend" or decimal_of(value) != 0)
    if key in EFFECT_KEYS:
        return _holds_anything(value)
    return key.startswith("$") and key not in GIVEN_KEYS


def _changes_record(key: str, value: Any) -> bool:
    if key.startswith("FILLER("):
        return not _is_blank(value)
    return key.startswith("$") and key != "$key" and (key, value) != ("$verb", "WRITE")


def _records(values: Any, key: str, file: str) -> list[Any]:
    for step in (key, file):
        values = values.get(step) if isinstance(values, dict) else None
    return values if isinstance(values, list) else []


def _sorted_options(options: Any) -> Any:
    return sorted(map(write, options)) if isinstance(options, list) else write(options)


def date_in_format(iso: Any, form: str) -> Any:
    if not isinstance(iso, str) or not re.fullmatch(r"\d{4}-\d\d-\d\d", iso, re.ASCII):
        return iso
    try:
        day = datetime.date.fromisoformat(iso).timetuple().tm_yday
    except ValueError:
        return iso
    for token, digits in (("YYYY", iso[:4]), ("YY", iso[2:4]), ("MM", iso[5:7]),
                          ("DDD", f"{day:03}"), ("DD", iso[8:])):
        form = form.replace(token, digits, 1)
    return form if iso >= "1601" else iso


def _matched_order(expected: int, actual: int, matches: Callable[[int, int], bool]) -> list[int]:
    """The actual entries, each in the place of the first expected one that it matches."""
    free = list(range(actual))
    partners = []
    for wanted in range(expected):
        partner = next((got for got in free if matches(wanted, got)), None)
        partners.append(partner)
        if partner is not None:
            free.remove(partner)
    order = [free.pop(0) if one is None and free else one for one in partners]
    return [one for one in order if one is not None] + free


def _paired_rows(expected: int, actual: int, is_equal: Callable[[int, int], bool],
                 distance_of: Callable[[int, int], int | None]) -> dict[int, int]:
    """The actual row of each expected one that has one: equal rows first, then the nearest."""
    owners: dict[int, int] = {}

    # A row with an unset column equals several, so it may have to give its partner up.
    def place(wanted: int, tried: set[int]) -> bool:
        for got in sorted(range(actual), key=owners.__contains__):
            if got not in tried and is_equal(wanted, got):
                tried.add(got)
                if got not in owners or place(owners[got], tried):
                    owners[got] = wanted
                    return True
        return False

    left = [wanted for wanted in range(expected) if not place(wanted, set())]
    near = [(distance, wanted, got) for wanted in left for got in range(actual)
            if got not in owners and (distance := distance_of(wanted, got)) is not None]
    for _, wanted, got in sorted(near):
        if got not in owners and wanted not in owners.values():
            owners[got] = wanted
    return {wanted: got for got, wanted in owners.items()}


def _canonical_time(text: str) -> str:
    match = TIME.fullmatch(text)
    if not match:
        return text
    day = f"{match[1]}T" if match[1] else ""
    return f"{day}{match[2]}:{match[3] or '00'}.{match[4] or ''}".rstrip("0").rstrip(".")


def excerpt(value: Any) -> str:
    text = "nothing" if value is NOTHING else write(value)
    return text if len(text) <= 200 else text[:200] + "..."


def _difference(path: str, expected: Any, actual: Any, note: str = "") -> str:
    return (f"{path}: expected {excerpt(expected)}, got {excerpt(actual)}"
            + (f" ({note})" if note else ""))


class Comparison:
    """Of one fixture. `fields` has the suite's description of each key."""

    def __init__(self, fields: dict[str, Any], normalisations: list[Any], given: dict[str, Any],
                 expect: dict[str, Any]):
        self._fields = fields
        self._normalisations = normalisations
        self._given = given
        self._expect = expect

    def differences(self, answer: dict[str, Any]) -> list[str]:
        if self._omits_all(ANSWER, self._expect):
            return ["the normalisations leave nothing of this fixture to compare"]
        if "$error" in answer:
            return [_difference("$error", NOTHING, answer["$error"])]
        for table in self._normalisations:
            if table.get("rows"):
                answer = self._with_rows_in_order(table["rows"], table.get("key", []), answer)
        return list(self._members(ANSWER, self._expect, answer))

    def _leeway(self, kind: str, spot: Spot) -> Any:
        return next((one for one in self._normalisations if one["kind"] == kind
                     and (spot.name in one["fields"] or "*" in one["fields"])), None)

    def _omits(self, owner: Spot, key: str) -> bool:
        files = self._expect.get("$files")
        is_updated = owner.level == "$written" and isinstance(files, dict) and key in files
        return bool(self._leeway("mask", owner.member(key))
                    or (is_updated and self._leeway("final-state", owner.member(key))))

    def _omits_all(self, spot: Spot, value: Any) -> bool:
        return isinstance(value, dict) and len(value) > 0 and all(
            self._omits(spot, key) or self._omits_all(spot.member(key), member)
            for key, member in value.items())

    def _with_rows_in_order(self, rows: list[list[str]], key: list[str],
                            answer: dict[str, Any]) -> dict[str, Any]:
        def matches(wanted: int, got: int) -> bool:
            return all(
                theirs in answer
                and not any(self._field(ANSWER.member(ours), self._expect[ours], answer[theirs]))
                for first, ours, theirs in zip(rows[0], rows[wanted], rows[got])
                if first in key and ours in self._expect)

        moves: dict[str, str] = {}
        for row, got in zip(rows, _matched_order(len(rows), len(rows), matches)):
            moves.update(zip(rows[got], row))
        return {moves.get(name, name): value for name, value in answer.items()}

    def _in_order(self, spot: Spot, key: list[str], expected: list[Any],
                  actual: list[Any]) -> list[Any]:
        def matches(wanted: int, got: int) -> bool:
            sides = [expected[wanted], actual[got]]
            if key and isinstance(sides[0], dict) and bytes_of(sides[0]) is None:
                sides = [{name: side[name] for name in key if name in side}
                         if isinstance(side, dict) else side for side in sides]
            return not any(self._entry(spot.entry(wanted, expected[wanted]), sides[0], sides[1]))

        return [actual[at] for at in _matched_order(len(expected), len(actual), matches)]

    def _members(self, spot: Spot, expected: dict[str, Any],
                 actual: dict[str, Any]) -> Iterator[str]:
        for key, value in expected.items():
            member = spot.member(key)
            if self._omits(spot, key):
                continue
            if key not in actual:
                if not self._omits_all(member, value):
                    yield _difference(member.path, value, NOTHING)
            elif spot.level != "call" or key != "options":
                yield from self._field(member, value, actual[key])
            elif _sorted_options(value) != _sorted_options(actual[key]):
                yield _difference(member.path, value, actual[key])
        for key, value in actual.items():
            if key not in expected and self._is_unexpected(spot, key, value):
                yield _difference(spot.member(key).path, NOTHING, value)

    def _is_unexpected(self, owner: Spot, key: str, value: Any) -> bool:
        spot = owner.member(key)
        if self._omits(owner, key):
            return False
        if spot.level in STORED and isinstance(value, dict):
            return any(self._is_unexpected(spot, *file) for file in value.items())
        if owner.level == "answer":
            return _tells_of_an_effect(key, value)
        if owner.level in STORED:
            return self._changes_file(owner, spot, value)
        if owner.level == "$written" or (owner.level == "call" and key == "options"):
            return _holds_anything(value)
        return _changes_record(key, value)

    def _changes_file(self, owner: Spot, file: Spot, actual: Any) -> bool:
        """Of a file or table that the program does not update."""
        if actual is None or "$abend" in self._expect:
            return False
        if not isinstance(actual, list):
            return True
        last = _records(self._expect, "$written", file.name) if file.level == "file" else []
        if not last or len(last) != len(actual):
            calls = [self._given, *self._given.get("$before", [])]
            given = (_records(call, owner.name, file.name) for call in calls)
            last = next(filter(None, given), []) + last
        return any(self._rows(file, last, actual))

    def _is_keyed(self, spot: Spot, records: list[Any]) -> bool:
        return spot.level == "file" and (
            any(isinstance(first, dict) and "$key" in first for first in records[:1])
            or any(field.get("isKey") and name.split(".")[0] == spot.name
                   for name, field in self._fields.items()))

    def _distance(self, row: Spot, expected: Any, actual: Any) -> int | None:
        """None if the two have another key and differ in most columns."""
        if not isinstance(expected, dict) or not isinstance(actual, dict):
            return None
        masked = {name for name in expected if self._omits(row, name)}
        different = {name for name, value in expected.items() if name not in masked and (
            name not in actual or any(self._field(row.member(name), value, actual[name])))}
        keys = {name for name in expected
                if name == "$key" or self._fields.get(row.member(name).name, {}).get("isKey")}
        if keys and not keys & (different | masked):
            return 0
        return 1 + len(different) if 2 * len(different) <= len(expected) else None

    def _rows(self, spot: Spot, expected: list[Any], actual: list[Any]) -> Iterator[str]:
        """In any order. A difference has the position of the expected row."""
        partners = _paired_rows(
            len(expected), len(actual),
            lambda at, got: not any(self._entry(spot.entry(at, None), expected[at], actual[got])),
            lambda at, got: self._distance(spot.entry(at, None), expected[at], actual[got]))
        for at, row in enumerate(expected):
            if at in partners:
                yield from self._entry(spot.entry(at, None), row, actual[partners[at]])
            else:
                yield _difference(spot.entry(at, None).path, row, NOTHING, "it is missing")
        extra = sorted(set(range(len(actual))) - set(partners.values()))
        for at, got in enumerate(extra, len(expected)):
            yield _difference(spot.entry(at, None).path, NOTHING, actual[got], "it is extra")

    def _entries(self, spot: Spot, expected: list[Any], actual: list[Any]) -> Iterator[str]:
        for index, (wanted, got) in enumerate(zip(expected, actual)):
            entry = spot.entry(index, wanted)
            # Once another request has been made, those that follow are out of step.
            if entry.level == "call" and _name_of_call(got) not in (None, entry.name):
                yield _difference(entry.path + ".call", entry.name, got["call"])
                return
            yield from self._entry(entry, wanted, got)
        if len(expected) != len(actual):
            shared = min(len(expected), len(actual))
            yield _difference(f"{spot.path}[{shared}]", [*expected, NOTHING][shared],
                              [*actual, NOTHING][shared],
                              f"the list has {len(actual)} entries, not {len(expected)}")

    def _field(self, spot: Spot, expected: Any, actual: Any) -> Iterator[str]:
        looks_like_number = isinstance(expected, Number) or (
            isinstance(actual, Number) and isinstance(expected, str)
            and WRITTEN_NUMBER.fullmatch(expected) is not None)
        return self._values(spot, expected, actual, looks_like_number)

    def _entry(self, spot: Spot, expected: Any, actual: Any) -> Iterator[str]:
        return self._values(spot, expected, actual, isinstance(expected, Number))

    def _values(self, spot: Spot, expected: Any, actual: Any,
                looks_like_number: bool) -> Iterator[str]:
        if bytes_of(expected) is not None:
            if bytes_of(expected) != bytes_of(actual):
                yield _difference(spot.path, expected, actual)
        elif isinstance(expected, dict) and isinstance(actual, dict):
            yield from self._members(spot, expected, actual)
        elif isinstance(expected, list) and isinstance(actual, list):
            if spot.level == "table" or self._is_keyed(spot, expected):
                yield from self._rows(spot, expected, actual)
                return
            if unordered := self._leeway("unordered", spot):
                actual = self._in_order(spot, unordered.get("key", []), expected, actual)
            yield from self._entries(spot, expected, actual)
        else:
            date = self._leeway("date", spot)
            kind = self._fields.get(spot.name, {}).get(
                "kind", "number" if looks_like_number else "text")
            note = self._fault(spot, kind, expected,
                               date_in_format(actual, date["format"]) if date else actual)
            if note is not None:
                yield _difference(spot.path, expected, actual, note)

    def _fault(self, spot: Spot, kind: str, expected: Any, actual: Any) -> str | None:
        """None if two plain values are equal; else a note, which may be empty."""
        if isinstance(actual, dict) and "unmapped" in actual:
            return "its mapping has no such value"
        if _is_blank(expected) and _is_blank(actual) and self._leeway("null-is-blank", spot):
            return None
        wanted = decimal_of(expected) if kind == "number" else None
        if wanted is not None:
            got = decimal_of(actual)
            if got is None:
                return "that is not a number"
            within = (self._leeway("tolerance", spot) or {}).get("within")
            if abs(got - wanted) <= (decimal_of(within) or 0):
                return None
            return f"the tolerance is {within}" if within else ""
        if not isinstance(expected, str):
            return None if expected == actual else ""
        if not isinstance(actual, str):
            return "the field is text"
        if self._fields.get(spot.name, {}).get("usage", "").startswith("TIME"):
            return None if _canonical_time(expected) == _canonical_time(actual) else ""
        spaces = " " if self._leeway("trailing-spaces", spot) else ""
        return None if expected.rstrip(spaces) == actual.rstrip(spaces) else ""
