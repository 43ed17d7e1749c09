"""Scores inputs by the rules, listed faults and mutants that they catch, whoever chose them."""

import json
import shlex
import sys
from pathlib import Path
from typing import Any

from measuring import measure, summarise
from subjects import Fault, with_fault

Fixture = dict[str, Any]


def lines_of(givens: list[dict[str, Any]]) -> str:
    return "".join(json.dumps(given) + "\n" for given in givens)


class Judge:
    def __init__(self, cobeq: str, source: Path, options: list[str], suite: Path) -> None:
        """`options` are those with which `generate` has read the source and made the suite."""
        self.cobeq, self.source, self.options, self.suite = cobeq, source, options, suite
        self.out = suite.parent.parent
        self.stored = json.loads(suite.read_text())

    def answer(self, givens: list[dict[str, Any]]) -> list[dict[str, Any] | None]:
        """The model's `expect` for each, where it has a known result."""
        done = measure([self.cobeq, "eval", str(self.source), *self.options], lines_of(givens))
        answers = [json.loads(line) for line in done.output.split("\n")[:-1]]
        if len(answers) != len(givens):
            sys.exit(f"{done.errors}`cobeq eval` did not answer every input")
        return [None if "$error" in answer else answer for answer in answers]

    def rules(self, fixtures: list[Fixture]) -> set[str]:
        """The ids of those that fire in the model."""
        if not fixtures:
            return set()
        inputs = self.out / "inputs.jsonl"
        inputs.write_text(lines_of([{"given": fixture["given"]} for fixture in fixtures]))
        counts, _ = summarise([self.cobeq, "replay", str(self.suite), "--inputs", str(inputs),
                               "--allow-invalid", "--allow-missing", "--jobs", "1"])
        return {one["rule"] for one in counts["hits"] if one["hits"]}

    def needed_for(self, rules: set[str], fixtures: list[Fixture]) -> int:
        """How many of the first fixtures fire all these rules."""
        enough, too_few, missing = len(fixtures), 0, rules
        while enough - too_few > 1:
            middle = (enough + too_few) // 2
            if still_missing := missing - self.rules(fixtures[too_few:middle]):
                too_few, missing = middle, still_missing
            else:
                enough = middle
        return enough

    def suite_of(self, name: str, fixtures: list[Fixture]) -> Path:
        path = self.suite.with_name(f"{name}.fixtures.json")
        path.write_text(json.dumps({**self.stored, "fixtures": fixtures}))
        return path

    def mutants_missed(self, fixtures: list[Fixture]) -> tuple[int, int]:
        """And how many were caught."""
        suite = self.suite_of("mutated", fixtures)
        score, _ = summarise([self.cobeq, "mutate", str(suite), "--jobs", "1"])
        return score["missed"], score["caught"]

    def statuses(self, suite: Path, source: Path, by_model: bool) -> dict[str, str]:
        """Of each fixture, when the source stands for a rewrite."""
        model = shlex.join([self.cobeq, "eval", str(source), *self.options])
        target = ["--command", model] if by_model else ["--cobol", str(source), "--jobs", "1"]
        summarise([self.cobeq, "run", str(suite), *target, "--timeout", "1"])
        evidence = self.out / "results" / suite.name.replace(".fixtures.", ".run.")
        return {one["id"]: one["status"] for one in json.loads(evidence.read_text())["results"]}

    def faults_missed(self, faults: list[Fault], sides: list[list[Fixture]],
                      by_model: bool) -> list[list[str]]:
        """For each side. All sides are in one suite, so that a fault is compiled only once."""
        joint = [{"id": f"{side}-{number}", "given": one["given"], "expect": one["expect"]}
                 for side, fixtures in enumerate(sides) for number, one in enumerate(fixtures)]
        # A fixture that the unchanged source fails would seem to catch every fault.
        control = self.statuses(self.suite_of("joint", joint), self.source, by_model)
        passed = [one for one in joint if control[one["id"]] == "passed"]
        if len(passed) < len(joint):
            print(f"{self.source.stem}: the unchanged source does not pass "
                  f"{len(joint) - len(passed)} inputs, which catch no fault", file=sys.stderr)
        suite = self.suite_of("joint", passed)
        missed: list[list[str]] = [[] for _ in sides]
        for fault in faults:
            faulty = with_fault(self.source, fault, self.out / "faulty")
            catchers = {int(name.partition("-")[0]) for name, status
                        in self.statuses(suite, faulty, by_model).items() if status == "failed"}
            for side in set(range(len(sides))) - catchers:
                missed[side].append(fault["id"])
        return missed
