"""JSON whose numbers keep their text, so that none passes through a float.

Written by `cobeq export`, which replaces this file.
"""
from __future__ import annotations

import dataclasses
import datetime
import json
import math
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NoReturn

# cobeq reads 64 levels, and a line of results takes one of them.
DEEPEST = 63


@dataclasses.dataclass(frozen=True)
class Number:
    text: str


def _number(text: str) -> Number:
    if math.isinf(float(text)):
        raise ValueError(f"the number {text[:40]} is too large")
    return Number(text)


def _refuse(word: str) -> NoReturn:
    raise ValueError(f"{word} is not JSON")


def _members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) != len(pairs):
        raise ValueError("a key is there twice")
    return members


def parse(text: str) -> Any:
    return json.loads(text, parse_int=_number, parse_float=_number, parse_constant=_refuse,
                      object_pairs_hook=_members)


def plain(value: Any) -> Any:
    """A copy of what `parse` gave, with an int or a Decimal for each number."""
    if isinstance(value, Number):
        return int(value.text) if value.text.lstrip("-").isdigit() else Decimal(value.text)
    if isinstance(value, dict):
        return {key: plain(member) for key, member in value.items()}
    return [plain(entry) for entry in value] if isinstance(value, list) else value


def write(value: Any, depth: int = 0) -> str:
    """On one line. It takes what `parse` gives, and what an adapter may return."""
    if isinstance(value, Number):
        return value.text
    if isinstance(value, Decimal):
        return str(value)
    if isinstance(value, datetime.date):
        return write(value.isoformat())
    if value is None or isinstance(value, (str, int, float)):
        # Half a surrogate pair cannot be encoded, and is refused here.
        return json.dumps(value, ensure_ascii=False).encode().decode()
    if depth >= DEEPEST:
        raise ValueError(f"it is nested more than {DEEPEST} deep")
    if isinstance(value, (list, tuple)):
        return "[" + ", ".join(write(entry, depth + 1) for entry in value) + "]"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{write(str(key))}: {write(member, depth + 1)}"
                               for key, member in value.items()) + "}"
    raise TypeError(f"a {type(value).__name__} is no JSON value")
