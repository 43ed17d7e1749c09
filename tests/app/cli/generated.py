"""Generates the suite of a program in programs/, and finds its fixtures by what they are for."""
import shutil
from pathlib import Path

from support import CobeqTest

PROGRAMS = Path(__file__).parent / "programs"


class Generated:
    def __init__(self, summary, suite, inventory):
        self.summary, self.suite, self.inventory = summary, suite, inventory
        self.fixtures = {fixture["id"]: fixture for fixture in suite["fixtures"]}

    def sides(self, kind, text):
        """The fixture of each exercised side of the first boundary of that kind and text."""
        for boundary in self.inventory["boundaries"]:
            if boundary["kind"] == kind and boundary["text"].startswith(text):
                return {side["name"]: self.fixtures[side["fixture"]]
                        for side in boundary["sides"] if side["status"] == "exercised"}
        raise AssertionError(f"no {kind} boundary {text}")

    def values(self, kind, text, *keys):
        """For each such side, the value of the key, or a tuple of those of several."""
        values = {name: tuple({**fixture["given"], **fixture["expect"]}[key] for key in keys)
                  for name, fixture in self.sides(kind, text).items()}
        return {name: row[0] if len(keys) == 1 else row for name, row in values.items()}

    def rule(self, predicate):
        """The first whose path condition ends in it."""
        return next(rule for rule in self.inventory["rules"] if rule["when"][-1:] == [predicate])

    def findings(self, kind):
        return [finding for finding in self.inventory["findings"] if finding["kind"] == kind]


class GeneratingTest(CobeqTest):
    def generate(self, name, *options):
        shutil.copy(PROGRAMS / f"{name}.cbl", self.folder)
        summary = self.summary("generate", f"{name}.cbl", *options)
        return Generated(summary, self.read_json(f"fixtures/{name}.fixtures.json"),
                         self.read_json(f"rules/{name}.rules.json"))

    def line_of(self, name, text):
        lines = (PROGRAMS / f"{name}.cbl").read_text().splitlines()
        return next(number for number, line in enumerate(lines, 1) if text in line)
