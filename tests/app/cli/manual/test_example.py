"""The fee example, from its COBOL to its report."""
import os
import shlex
import shutil
import subprocess

from support import COBEQ, EXAMPLE, ROOT, CobeqTest, python

CONFIGURATION = "examples/ddafee/cobeq.toml"
SUITE = "fixtures/MonthlyMaintenanceFee.fixtures.json"
INVENTORY = "rules/MonthlyMaintenanceFee.rules.json"


class ExampleTest(CobeqTest):
    def generate(self):
        shutil.copytree(EXAMPLE, self.folder / "examples/ddafee")
        self.cobeq("generate", "--config", CONFIGURATION)

    def verdicts(self, status=0):
        report = self.summary("report", ".", status=status)
        return {rule["id"]: rule["verdict"] for rule in report["decisions"][0]["rules"]}

    def test_the_committed_files_are_what_cobeq_generates(self):
        self.generate()
        for name in (SUITE, INVENTORY):
            self.assertEqual((self.folder / name).read_text(), (ROOT / name).read_text(),
                             f"if that is meant: build/cobeq generate --config {CONFIGURATION}")

    def test_the_fixtures_stand_on_either_side_of_the_threshold(self):
        self.generate()
        fixtures = {one["id"]: one for one in self.read_json(SUITE)["fixtures"]}
        inside, outside = fixtures["R4-in"], fixtures["R4-out"]
        self.assertEqual((inside["given"]["avgBalance"], inside["rule"], inside["expect"]),
                         ("4999.99", "R4", {"fee": "18.00"}))
        self.assertEqual((outside["rule"], outside["expect"]), ("R5", {"fee": "0.00"}))
        self.assertEqual(outside["given"], {**inside["given"], "avgBalance": "5000.00"})
        givens = [one["given"] for one in fixtures.values()]
        self.assertLessEqual({0, 1}, {given["directDeposits"] for given in givens})
        self.assertLess({"B", "P", "R"}, {given["tier"] for given in givens})
        self.assertIn(("R6", "30.00"), [(one["rule"], one["expect"]["fee"])
                                        for one in fixtures.values()
                                        if one["given"]["tier"] not in ("B", "P", "R")])

    def test_the_right_rewrite_is_equal_and_the_faulty_one_differs(self):
        self.generate()
        self.cobeq("confirm", ".", "--strict")
        self.cobeq("run", ".", "--command", python(EXAMPLE / "fee_service.py"))
        self.assertEqual(self.verdicts(), {f"R{number}": "equal" for number in range(1, 7)})
        self.cobeq("run", ".", "--command", python(EXAMPLE / "faulty_fee_service.py"), status=1)
        verdicts = self.verdicts(status=1)
        self.assertEqual((verdicts["R2"], verdicts["R4"]), ("equal", "different"))

    def test_a_new_alias_keeps_the_evidence(self):
        self.generate()
        self.cobeq("confirm", ".")
        self.cobeq("run", ".", "--command", python(EXAMPLE / "fee_service.py"))
        self.write(CONFIGURATION, (EXAMPLE / "cobeq.toml").read_text().replace('"age"', '"years"'))
        self.cobeq("generate", "--config", CONFIGURATION)
        self.assertEqual(set(self.verdicts().values()), {"equal"})

    def test_the_model_passes_its_own_suite(self):
        self.generate()
        model = [str(COBEQ), "eval", "examples/ddafee/DDAFEE01.cbl", "--config", CONFIGURATION]
        self.cobeq("run", SUITE, "--command", shlex.join(model))

    def test_the_demo_shows_the_faulty_rewrite_failing(self):
        variables = {"COBEQ": str(COBEQ), "DEMO_OUT": str(self.folder / "demo")}
        done = subprocess.run([ROOT / "scripts/demo"], env={**os.environ, **variables},
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertIn('fee: expected "0.00", got "18.00"', done.stdout)
        self.assertIn("6 rules: 6 equal", (self.folder / "demo/report.html").read_text())
        [decision] = self.summary("report", "demo/decided")["decisions"]
        self.assertEqual([rule["verdict"] for rule in decision["rules"]],
                         ["equal", "equal", "excluded", "equal", "equal", "changed"])
