"""From a fixture's values to a service's own and back, as `cobeq run` maps them.

Written by `cobeq export`, which replaces this file.
"""
from __future__ import annotations

import copy
import datetime
import re
from collections.abc import Iterator
from typing import Any

from cobeq_compare import NOTHING, bytes_of, date_in_format, decimal_of
from cobeq_json import Number


def _iso_of_date(date: str, form: str, first_year: int) -> str | None:
    """Month 13 stays month 13, but a day of the year must exist."""
    if not re.fullmatch(re.sub("[CYMD]", "[0-9]", re.escape(form)), date):
        return None
    century, year, month, day = (
        "".join(digit for digit, letter in zip(date, form) if letter == part) for part in "CYMD")
    year = century + year
    if len(year) == 2:
        year = str(first_year + (int(year) - first_year) % 100)
    if month:
        return f"{year}-{month}-{day}"
    if year < "1601" or not 1 <= int(day) <= datetime.date(int(year), 12, 31).timetuple().tm_yday:
        return None
    return (datetime.date(int(year), 1, 1) + datetime.timedelta(int(day) - 1)).isoformat()


def _date_of_iso(iso: Any, form: str, first_year: int) -> str | None:
    if not isinstance(iso, str) or not re.fullmatch(r"\d{4}-\d\d-\d\d", iso, re.ASCII):
        return None
    digits = {"C": list(iso[:2]), "Y": list(iso[:4]), "M": list(iso[5:7]),
              "D": list(iso[8:] if "M" in form else date_in_format(iso, "DDD"))}
    # From the right, so that YY takes the last two digits of the year.
    date = "".join(digits.get(letter, [letter]).pop() for letter in reversed(form))[::-1]
    return date if _iso_of_date(date, form, first_year) == iso else None


def _value_of(field: dict[str, Any], spelling: str) -> Any:
    if field["kind"] != "number":
        return spelling
    number = decimal_of(spelling or "0")
    return Number(str(number)) if number is not None and number.denominator == 1 else spelling


def _is_same(field: dict[str, Any], value: Any, spelling: str) -> bool:
    if field["kind"] == "number":
        return decimal_of(value) is not None and decimal_of(value) == decimal_of(spelling or "0")
    return isinstance(value, str) and value.rstrip(" ") == spelling.rstrip(" ")


def _characters(field: dict[str, Any], value: Any, width: int) -> str:
    if field["kind"] != "number":
        return value.rstrip(" ") if isinstance(value, str) else ""
    digits = str(decimal_of(value))
    return digits.zfill(width) if digits.isdigit() else ""


class _Key:
    """One key of a service, and the fields that it stands for."""

    def __init__(self, name: str, fields: list[Any], form: Any, defaults: dict[str, str]):
        self.name = name
        self.fields = fields
        self.defaults = [defaults[field["key"]] for field in fields if field["key"] in defaults]
        if len(self.defaults) != len(fields):
            self.defaults = []
        self._form = form
        self._parts: list[str] = form.get("parts", [])
        self._first_year = int(decimal_of(form.get("firstYear")) or 0)

    def to_service(self, values: list[Any]) -> Any:
        if self.defaults and all(map(_is_same, self.fields, values, self.defaults)):
            return NOTHING
        image = self._image(values)
        if image is not None:
            return image
        plain = values[0] if len(values) == 1 else values
        # As it is, the service would take it for another value.
        return {"unmapped": plain} if self._preimage(plain) else plain

    def from_service(self, answered: Any) -> list[Any]:
        if values := self._preimage(answered):
            return values
        plain = answered if len(self.fields) > 1 and isinstance(answered, list) else [answered]
        if len(plain) == len(self.fields) and self._image(plain) is None:
            return plain
        return [{"unmapped": answered}] * len(self.fields)

    def _image(self, values: list[Any]) -> Any:
        if not self._parts:
            images = (image for code, image in self._form.get("values", {}).items()
                      if _is_same(self.fields[0], values[0], code))
            return next(images, None if values[0] is None else self._form.get("other"))
        widths = [len(part) for part in self._parts]
        parts = list(map(_characters, self.fields, values, widths))
        if [len(part) for part in parts] != widths:
            return None
        return _iso_of_date("".join(parts), "".join(self._parts), self._first_year)

    def _preimage(self, image: Any) -> list[Any]:
        if not self._parts:
            return [_value_of(self.fields[0], code)
                    for code, own in self._form.get("values", {}).items() if own == image][:1]
        date = _date_of_iso(image, "".join(self._parts), self._first_year)
        values = []
        for field, part in zip(self.fields, self._parts):
            if date is not None:
                values.append(_value_of(field, date[:len(part)]))
                date = date[len(part):]
        return values


def _in_record(name: str, record: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    if isinstance(record, dict) and bytes_of(record) is None:
        for key, member in record.items():
            yield from _in_record(f"{name}.{key}", member)
        yield f"{name}.", record


def _objects(whole: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each record, reply and call, with the start of its members' names; and then the top."""
    def entries(value: Any) -> list[Any]:
        return value if isinstance(value, list) else []

    for key in ("$files", "$tables", "$written", "$replies"):
        for name, records in whole[key].items() if isinstance(whole.get(key), dict) else ():
            for record in entries(records):
                yield from _in_record(name, record)
    for call in entries(whole.get("$calls")):
        if isinstance(call, dict):
            yield from _in_record(str(call.get("call")), call)
    for earlier in entries(whole.get("$before")):
        if isinstance(earlier, dict):
            yield from _objects(earlier)
    yield "", whole


class Mappings:
    def __init__(self, suite: dict[str, Any]) -> None:
        self._in_records = {field["key"] for field in suite.get("recordFields", [])}
        described = {field["key"]: field
                     for field in suite.get("recordFields", []) + suite["fields"]}
        normalisations = suite["normalisations"]
        defaults = {name: one.get("value", "") for one in normalisations
                    if one["kind"] == "default" for name in one["fields"]}

        def key(name: str, names: list[str], form: Any) -> _Key:
            fields = [described.get(own, {"key": own, "kind": "text"}) for own in names]
            return _Key(name, fields, form, defaults)

        self._keys = []
        for one in normalisations:
            count = len(one.get("parts", [""]))
            if one["kind"] in ("iso-date", "boolean", "enum"):
                self._keys += [key(name, one["fields"][at * count:(at + 1) * count], one)
                               for at, name in enumerate(one.get("key", one["fields"]))]
        formed = {field["key"] for one in self._keys for field in one.fields}
        self._keys += [key(name, [name], {}) for name in defaults if name not in formed]

    def _places(self, whole: dict[str, Any]) -> Iterator[tuple[_Key, Any, str, list[str]]]:
        """Each key, an object that may have it, and there its name and those of its fields."""
        for owner, members in list(_objects(whole)) if self._keys else ():
            for key in self._keys:
                is_in_record = key.fields[0]["key"] in self._in_records
                if is_in_record == bool(owner) and key.name.startswith(owner):
                    yield (key, members, key.name[len(owner):],
                           [field["key"][len(owner):] for field in key.fields])

    def to_service(self, given: dict[str, Any]) -> dict[str, Any]:
        request = copy.deepcopy(given)
        for key, members, name, names in self._places(request):
            present = [own in members for own in names]
            # An input that `given` leaves out is zero or spaces, which the service must be told.
            is_input = name == key.name and key.fields[0].get("input")
            if all(present) or (is_input and (any(present) or key.defaults)):
                value = key.to_service([members.pop(own, _value_of(field, ""))
                                        for own, field in zip(names, key.fields)])
                if value is not NOTHING:
                    members[name] = value
        return request

    def from_service(self, answered: dict[str, Any]) -> dict[str, Any]:
        answer = copy.deepcopy(answered)
        for key, members, name, names in self._places(answer):
            value = members.pop(name, NOTHING)
            # A date that is answered in parts is missing, and is not left out.
            parts = [members.pop(own) for own in names if own in members]
            if key.defaults and (value is None or (value is NOTHING and not parts)):
                members.update(zip(names, map(_value_of, key.fields, key.defaults)))
            elif value is not NOTHING:
                members.update(zip(names, key.from_service(value)))
        return answer
