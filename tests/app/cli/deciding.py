"""The fee example with its suite generated, for tests that decide something about it."""
import shutil
import subprocess
import tempfile

from support import COBEQ, EXAMPLE, CobeqTest

SUITE = "fixtures/MonthlyMaintenanceFee.fixtures.json"
INVENTORY = "rules/MonthlyMaintenanceFee.rules.json"
LEDGER = "ledger/MonthlyMaintenanceFee.ledger"
WHO = ("--reviewer", "Head of Deposits", "--reason", "Agreed with the product owner")
NO_FEE = ("amend", ".", "R6", "--then", "MOVE ZERO TO WS-FEE")


class DecidingTest(CobeqTest):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.generated = scratch.name
        for name in ("DDAFEE01.cbl", "DDAACCT.cpy", "cobeq.toml"):
            shutil.copy(EXAMPLE / name, cls.generated)
        subprocess.run([COBEQ, "generate"], cwd=cls.generated, check=True, capture_output=True)

    def setUp(self):
        super().setUp()
        shutil.copytree(self.generated, self.folder, dirs_exist_ok=True)
        self.first = self.fixtures()

    def decide(self, *arguments, **options):
        return self.cobeq(*arguments, *WHO, **options)

    def fixtures(self):
        return {fixture["id"]: fixture for fixture in self.read_json(SUITE)["fixtures"]}

    def text(self, name):
        return (self.folder / name).read_text()

    def edit(self, old, new, name="DDAFEE01.cbl"):
        self.assertIn(old, self.text(name))
        self.write(name, self.text(name).replace(old, new))

    def states(self, status=0):
        [decision] = self.summary("verify", ".", status=status)["decisions"]
        return [entry["state"] for entry in decision["entries"]]

    def verdicts(self, status=0):
        [decision] = self.summary("report", ".", status=status)["decisions"]
        return {rule["id"]: rule["verdict"] for rule in decision["rules"]}
