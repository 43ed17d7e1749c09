"""The hand-written fee suite with three classes of fixture, a table and pairs of rules."""
from fee_suite import FeeSuiteTest, fixture, rule

ROWS = 40


class ClassedSuiteTest(FeeSuiteTest):
    """The right service passes the ordinary fixtures, and fails the other two."""

    def setUp(self):
        super().setUp()
        self.suite["fixtures"] += [
            {**fixture("R5-size", "R5", "9999999.99", 52, "-1.00", 83),
             "class": "extreme", "classReason": "the <fee> overflows"},
            {**fixture("R9-in", "R9", "10.00", 17, "99.00", 90),
             "class": "invalid", "classReason": "the age is no number"}]
        self.inventory["rules"].append(rule("R9", ["AGE NOT NUMERIC"], "MOVE 99 TO WS-FEE", 90))
        self.save()

    def add_rows(self, wrong=()):
        """A fixture for each row that is used. Those of the `wrong` rows expect another fee."""
        self.suite["fixtures"] += [
            {**fixture(f"row-{row}", "R4", f"{row}.00", 52, "17.00" if row in wrong else "18.00",
                       81), "table": "RATES"} for row in range(1, ROWS + 1)]
        twin = {"status": "unreached", "because": {"kind": "same key", "arguments": ["1"]}}
        self.inventory.update(
            tables=[{"name": "RATES", "file": "DDAFEE01.cbl", "line": 20, "rows": ROWS + 3,
                     "rowsUsed": ROWS, "cells": 2 * ROWS, "cellsShown": ROWS - 1,
                     "gaps": [{"row": ROWS + 1, **twin}, {"row": ROWS + 2, **twin},
                              {"row": ROWS + 3, "status": "unreached", "reason": "none found"},
                              {"row": 0, "column": "NOTE", "status": "unreached"},
                              {"row": 7, "column": "RATE", "status": "unreached"}]}],
            pairsShown=5,
            openPairs=[{"first": "R1", "second": "R4", "status": "unreachable"},
                       {"first": "R1", "second": "R5", "status": "unreached"}])
        self.save()
