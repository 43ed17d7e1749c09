"""A suite for part of the fee example, written by hand so that it does not rest on `generate`."""
import hashlib

from support import EXAMPLE, CobeqTest, python

SUITE = "out/fixtures/Fee.fixtures.json"
INVENTORY = "out/rules/Fee.rules.json"
RIGHT = python(EXAMPLE / "fee_service.py")
FAULTY = python(EXAMPLE / "faulty_fee_service.py")


def fixture(name, rule, balance, age, fee, line):
    return {"id": name, "rule": rule, "why": f"shows {rule}",
            "given": {"tier": "P", "avgBalance": balance, "directDeposits": 0, "age": age},
            "expect": {"fee": fee},
            "provenance": [{"key": "fee", "rule": rule, "file": "DDAFEE01.cbl", "lines": [line],
                            "steps": [f"WS-FEE = {fee}"]}]}


def counts(passed=0, failed=0):
    return {"fixtures": passed + failed, "passed": passed, "failed": failed, "skipped": 0}


def all_ordinary(passed):
    """The `classes` of a run's summary."""
    return {"ordinary": counts(passed), "extreme": counts(), "invalid": counts(),
            "failure": counts()}


def rule(name, when, then, line):
    return {"id": name, "when": when, "then": [then], "file": "DDAFEE01.cbl", "lines": [line],
            "status": "covered", "observed": True}


class FeeSuiteTest(CobeqTest):
    def setUp(self):
        super().setUp()
        self.source = self.write("DDAFEE01.cbl", (EXAMPLE / "DDAFEE01.cbl").read_bytes())
        digest = hashlib.sha256(self.source.read_bytes()).hexdigest()
        head = {"formatVersion": 1, "decision": "Fee", "source": "../../DDAFEE01.cbl"}
        self.suite = {
            **head,
            "origin": {"files": [{"path": head["source"], "hash": digest}], "sourceHash": "abc"},
            "fields": [{"key": "fee", "reference": "WS-FEE", "kind": "number", "scale": 2}],
            "fixtures": [fixture("R1-in", "R1", "10.00", 17, "0.00", 69),
                         fixture("R4-in", "R4", "4999.99", 52, "18.00", 81),
                         fixture("R4-out", "R5", "5000.00", 52, "0.00", 83)]}
        sides = [{"name": "below", "status": "exercised", "fixture": "R4-in", "shows": True},
                 {"name": "at", "status": "exercised", "fixture": "R4-out", "shows": True}]
        self.inventory = {
            **head, "sourceHash": "abc",
            "rules": [rule("R1", ["WS-HOLDER-AGE < 18 OR > 64"], "MOVE ZERO TO WS-FEE", 69),
                      rule("R4", ["TIER-PLUS", "WS-AVG-BAL < 5000.00"], "MOVE 18.00 TO WS-FEE", 81),
                      rule("R5", ["TIER-PLUS", "NOT LOW"], "MOVE ZERO TO WS-FEE", 83)],
            "boundaries": [{"id": "B1", "rule": "R4", "text": "WS-AVG-BAL < 5000.00",
                            "sides": sides}]}
        self.save()

    def save(self):
        self.write(SUITE, self.suite)
        self.write(INVENTORY, self.inventory)
