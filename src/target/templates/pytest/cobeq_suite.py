"""Holds an adapter to a suite, and keeps its answers for `cobeq run --results`.

Written by `cobeq export`, which replaces this file.
"""
from __future__ import annotations

import asyncio
import hashlib
import inspect
import json
import os
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cobeq_compare import Comparison, excerpt
from cobeq_json import parse, plain, write
from cobeq_mappings import Mappings

MOST_DIFFERENCES = 20


def _answer_of(decide: Callable[[Any], Any], given: dict[str, Any]) -> dict[str, Any]:
    """As cobeq will read it from the results."""
    returned = decide(plain(given))
    if inspect.iscoroutine(returned):
        returned = asyncio.run(returned)
    answer = parse(write(parse(returned) if isinstance(returned, str) else returned))
    if not isinstance(answer, dict):
        raise TypeError(f"the adapter returned {write(answer)[:200]}, not an object of outputs")
    return answer


class Suite:
    def __init__(self, folder: Path, name: str, suite_hash: str) -> None:
        # Emptied first, so that no failure leaves the answers of an earlier build.
        results = Path(os.environ.get("COBEQ_RESULTS") or "cobeq-results").resolve()
        results.mkdir(parents=True, exist_ok=True)
        self._results = results / f"{name}.results.jsonl"
        self._results.write_bytes(b"")

        content = (folder / f"{name}.fixtures.json").read_bytes().replace(b"\r", b"")
        if hashlib.sha256(content).hexdigest() != suite_hash:
            raise ValueError(f"{name}.fixtures.json has been edited; run `cobeq export` again")
        suite = parse(content.decode())
        self.fixtures: list[dict[str, Any]] = suite["fixtures"]
        self._decision = suite["decision"]
        self._normalisations = suite["normalisations"]
        self._mappings = Mappings(suite)
        fields = suite.get("recordFields", []) + suite["fields"]
        self._fields = {field["key"]: field for field in fields}
        inventory = folder / f"{name}.rules.json"
        rules = json.loads(inventory.read_bytes())["rules"] if inventory.exists() else []
        self._rules = {rule["id"]: rule for rule in rules}

    def check(self, fixture: dict[str, Any], decide: Callable[[Any], Any]) -> str:
        """Says why the fixture fails; empty if it passes."""
        trace = ""
        try:
            answer = _answer_of(decide, self._mappings.to_service(fixture["given"]))
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # An adapter that exits or skips has failed too.
            answer, trace = {"$error": repr(error)}, "\n" + traceback.format_exc()
        line = {"decision": self._decision, "id": fixture["id"], "givenHash": fixture["givenHash"]}
        with self._results.open("ab", buffering=0) as results:
            results.write(f'{write(line)[:-1]}, "answer": {write(answer)}}}\n'.encode())
        differences = Comparison(self._fields, self._normalisations, fixture["given"],
                                 fixture["expect"]).differences(self._mappings.from_service(answer))
        return self._explain(fixture, answer, differences) + trace if differences else ""

    def _explain(self, fixture: dict[str, Any], answer: Any, differences: list[str]) -> str:
        lines = [f"fixture {fixture['id']} of rule {fixture.get('rule') or '?'} fails"]
        if fixture.get("class", "ordinary") != "ordinary":
            reason = fixture.get("classReason")
            lines.append(f"class {fixture['class']}" + (f": {reason}" if reason else ""))
        lines += differences[:MOST_DIFFERENCES]
        if len(differences) > MOST_DIFFERENCES:
            lines.append(f"and {len(differences) - MOST_DIFFERENCES} more differences")
        rule = self._rules.get(fixture.get("rule"), {})
        lines += [f"{part}: {joint.join(rule[part])}"
                  for part, joint in (("when", ", and "), ("then", "; ")) if rule.get(part)]
        if "why" in fixture:
            lines.append(f"purpose: {fixture['why']}")
        lines += [f"given: {write(fixture['given'])}", f"answer: {excerpt(answer)}"]
        for origin in fixture.get("provenance", []):
            if any(one.startswith(origin["key"] + ":") for one in differences):
                lines.append(f"{origin['key']} comes from {origin.get('file', '')}, lines "
                             + write(origin.get("lines", [])))
                lines += [f"  {step}" for step in origin.get("steps", [])]
        return "\n  ".join(lines)
