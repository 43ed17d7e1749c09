"""Inputs drawn at random from a program's own literals, as a rival to cobeq's own."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from subjects import literals_of


def values_of(field: dict[str, Any], numbers: set[Decimal], texts: set[str]) -> list[str]:
    """The literals that fit the field, and those one step from them."""
    if field["kind"] == "text":
        cut = {text[:field["length"]] for text in texts}
        return sorted(cut | {text[:-1] + chr(ord(text[-1]) + step)
                             for text in cut if text[-1:].isalnum() for step in (-1, 1)})
    picture, scale = field.get("picture", "S9(9)"), field.get("scale", 0)
    digits = sum(int(count or 1) for count in re.findall(r"9(?:\((\d+)\))?", picture))
    lowest = 1 - 10 ** digits if picture.startswith("S") else 0
    units = {int(number.scaleb(scale)) + step for number in numbers for step in (-1, 0, 1)}
    return [f"{Decimal(one).scaleb(-scale):f}" for one in sorted(units)
            if lowest <= one < 10 ** digits]


def dates_of(numbers: set[Decimal]) -> list[str]:
    """Without them, a program that checks its dates would refuse every input."""
    near = {int(number) + step for number in numbers for step in (-1, 0, 1)}
    years = {year for year in near if 1900 <= year <= 2200} | set(range(1940, 2040, 4))
    dates = {year * 10000 + day for year in years for day in (101, 228, 229, 301, 615, 1231)}
    return [str(date) for date in sorted(dates | {one for one in near if 10 ** 7 < one < 10 ** 8})]


def draws(choices: dict[str, list[str]], seed: int) -> Iterator[str]:
    """Knuth's linear congruence, so that a seed draws the same under every version of Python."""
    state = seed
    while True:
        given = {}
        for key, values in choices.items():
            state = (state * 6364136223846793005 + 1442695040888963407) % 2 ** 64
            given[key] = values[(state >> 32) % len(values)]
        yield json.dumps(given) + "\n"


def random_inputs(source: str, out: Path, seed: int) -> Iterator[str]:
    """Lines of JSON. `source` is the program's text, and `out` has its suite and inventory."""
    numbers, texts = literals_of(source)
    suite = json.loads(next(out.glob("fixtures/*.json")).read_text())
    inventory = json.loads(next(out.glob("rules/*.json")).read_text())
    dated = {one["text"] for one in inventory["boundaries"] if one["kind"] == "date"}
    choices = {}
    for field in (field for field in suite["fields"] if field.get("input")):
        is_date = field["key"] in dated and field["kind"] == "number"
        choices[field["key"]] = dates_of(numbers) if is_date else values_of(field, numbers, texts)
    return draws(choices, seed)
