"""What `cobeq run` gives a CI job: selection, gates, JUnit XML, and a suite that stays tight."""
import shutil
from xml.etree import ElementTree

from fee_suite import FAULTY, INVENTORY, RIGHT, SUITE, FeeSuiteTest, all_ordinary, rule
from support import EXAMPLE, CobeqTest

EVIDENCE = "out/results/Fee.run.json"


class SelectionTest(FeeSuiteTest):
    def chosen(self, *options):
        self.cobeq("run", "out", "--command", RIGHT, *options)
        evidence = self.read_json(EVIDENCE)
        return [one["id"] for one in evidence["results"]], evidence.get("partial")

    def test_a_rule_has_the_fixtures_on_both_sides_of_its_boundary(self):
        self.assertEqual(self.chosen("--rule", "r4"), (["R4-in", "R4-out"], "--rule r4"))
        self.assertEqual(self.chosen("--rule", "R5", "--fixture", "R1-in"),
                         (["R1-in", "R4-out"], "--rule R5 --fixture R1-in"))
        self.assertEqual(self.chosen("--rule", "R1,R4"), (["R1-in", "R4-in", "R4-out"], None))

    def test_a_partial_run_leaves_the_other_rules_untested(self):
        self.chosen()
        self.assertEqual(self.summary("run", "out", "--command", RIGHT, "--fixture", "R4-in"),
                         {"fixtures": 1, "passed": 1, "failed": 0, "skipped": 0, "partial": True,
                          "classes": all_ordinary(1), "causes": [],
                          "rules": 3, "covered": 3, "unreachable": 0, "unreached": 0})
        [decision] = self.summary("report", "out")["decisions"]
        self.assertEqual(decision["run"]["partial"], "--fixture R4-in")
        self.assertEqual({one["verdict"] for one in decision["rules"]}, {"untested"})

    def test_a_suite_of_which_nothing_is_chosen_keeps_its_evidence(self):
        self.chosen()
        before = self.read_json(EVIDENCE)
        own = {**self.suite["fixtures"][0], "id": "own"}
        self.write("out/fixtures/Other.fixtures.json", {**self.suite, "fixtures": [own]})
        self.assertTrue(self.summary("run", "out", "--command", RIGHT, "--fixture",
                                     "own")["partial"])
        self.assertEqual(self.read_json(EVIDENCE), before)

    def test_what_selects_nothing_is_refused(self):
        self.inventory["rules"].append({**rule("R7", [], "", 9), "status": "unreached"})
        self.save()
        for options, words in ((["--rule", "R1,R8"], "has a rule `R8`"),
                               (["--rule", "R7"], "R7 has no fixture"),
                               (["--fixture", "R4-inn"], "did you mean `R4-in`?")):
            self.assertIn(words,
                          self.cobeq("run", "out", "--command", RIGHT, *options, status=2).stderr)


class GateTest(FeeSuiteTest):
    def setUp(self):
        super().setUp()
        for name, status in (("R7", "unreached"), ("R8", "unreachable")):
            self.inventory["rules"].append({**rule(name, [], "", 9), "status": status})
            self.inventory["boundaries"].append(
                {"id": "B" + name[1], "rule": name, "sides": [{"name": "at", "status": status}]})
        self.save()

    def gate(self, kind, percent, *options, status, target=RIGHT):
        [gate] = self.summary("run", "out", "--command", target, f"--min-{kind}-coverage", percent,
                              *options, status=status)["gates"]
        return gate["passed"], gate["of"]

    def test_all_counts_but_what_is_proved_unreachable(self):
        self.assertEqual(self.gate("rule", "75%", status=0), (3, 4))
        self.assertEqual(self.gate("rule", "75.001", status=1), (3, 4))
        self.assertEqual(self.gate("boundary", "50", status=0), (1, 2))
        text = self.cobeq("run", "out", "--command", RIGHT, "--min-boundary-coverage", 51,
                          status=1).stdout
        self.assertRegex(text, r"1 of 2 \(50%\), which is below the gate of 51%\n  Fee B7")

    def test_only_what_passed_in_this_run_counts(self):
        self.gate("rule", "75", status=0)
        self.assertEqual(self.gate("rule", "75", "--rule", "R1", status=1), (1, 4))
        self.assertEqual(self.gate("boundary", "0", status=1, target=FAULTY), (0, 2))
        del self.suite["fixtures"][2]
        self.save()
        self.assertEqual(self.gate("rule", "75", status=1), (1, 4))

    def test_a_gate_that_could_not_hold_anything_back_is_refused(self):
        def refusal(percent):
            return self.cobeq("run", "out", "--command", RIGHT, "--min-rule-coverage", percent,
                              status=2).stderr

        self.assertIn("write 95, or 0.95%", refusal("0.95"))
        for percent in ("101", "most", "99,5"):
            self.assertIn("from 0 to 100", refusal(percent))
        (self.folder / INVENTORY).unlink()
        self.assertIn("needs the suite's inventory", refusal("50"))


class JunitTest(FeeSuiteTest):
    def junit(self, target, *options, status=1):
        self.cobeq("run", "out", "--command", target, "--junit", "ci/junit.xml", *options,
                   status=status)
        return ElementTree.parse(self.folder / "ci/junit.xml").getroot()

    def test_names_are_unique_and_a_failure_explains_itself(self):
        odd = {**self.suite["fixtures"][0], "id": '<b>&"]]>\x01'}
        self.write("out/fixtures/Twin.fixtures.json",
                   {**self.suite, "fixtures": [*self.suite["fixtures"], odd]})
        root = self.junit(FAULTY, "--build", "7 <&>")
        names = [(case.get("classname"), case.get("name")) for case in root.iter("testcase")]
        self.assertEqual((len(set(names)), root.get("tests"), root.get("failures")), (7, "7", "2"))
        self.assertEqual(names[-1], ("Fee (2)", '<b>&"]]>\ufffd'))
        self.assertEqual(root.find(".//property[@name='build']").get("value"), "7 <&>")
        failure = root.find(".//testcase[@name='R4-out']/failure")
        self.assertEqual(failure.get("message"), 'fee: expected "0.00", got "18.00"')
        for part in ("TIER-PLUS", 'avgBalance = "5000.00"', "MOVE ZERO TO WS-FEE"):
            self.assertIn(part, failure.text)

    def test_whatever_fails_the_command_fails_in_the_file(self):
        self.assertEqual(self.junit(RIGHT, status=0).get("failures"), "0")
        root = self.junit(RIGHT, "--rule", "R1", "--min-rule-coverage", 100)
        self.assertIn("1 of 3", root.find(".//*[@name='rule coverage']/failure").get("message"))
        self.suite["normalisations"] = [{"kind": "mask", "fields": ["fee"], "reason": "a test"}]
        self.save()
        root = self.junit(FAULTY)
        self.assertEqual((root.get("skipped"), root.get("failures")), ("3", "1"))
        self.assertIn("names the XML file", self.cobeq("run", "out", "--command", RIGHT, "--junit",
                                                       SUITE, status=2).stderr)


class LooseningTest(CobeqTest):
    SUITE = "fixtures/MonthlyMaintenanceFee.fixtures.json"
    TOLERANCE = '[[decision.normalise]]\nkind = "tolerance"\nfields = ["fee"]\nwithin = {}\n'

    def setUp(self):
        super().setUp()
        for name in ("DDAFEE01.cbl", "DDAACCT.cpy", "cobeq.toml"):
            shutil.copy(EXAMPLE / name, self.folder)
        self.cobeq("generate", "--jobs", 1)
        self.suite = self.read_json(self.SUITE)
        self.limit = next(one for one in self.suite["fixtures"] if one["id"] == "R4-out")

    def run_edited(self, target, status):
        self.write(self.SUITE, self.suite)
        return self.cobeq("run", ".", "--command", target, status=status)

    def test_an_expectation_edited_to_fit_the_service_passes_nowhere(self):
        self.run_edited(RIGHT, 0)
        self.limit["expect"]["fee"] = "18.00"
        self.write(self.SUITE, self.suite)
        self.assertIn("R4-out was edited by hand", self.cobeq("report", ".", status=1).stderr)
        for _ in ("with its seal", "without it"):
            self.assertIn("R4-out was edited by hand", self.run_edited(FAULTY, 1).stderr)
            self.assertIn("edited by hand", self.cobeq("export", ".", "--to", "pytest", "-o", "t",
                                                       status=2).stderr)
            self.limit.pop("seal", None)

    def test_a_fixture_taken_out_or_written_by_hand_is_on_the_record(self):
        self.limit.update(id="mine", expect={"fee": "18.00"})
        del self.limit["seal"]
        errors = self.run_edited(FAULTY, 0).stderr
        [decision] = self.summary("report", ".")["decisions"]
        for words in ("R4-out was taken out by hand", "mine was written by hand"):
            self.assertIn(words, errors)
            self.assertIn(words, "".join(decision["run"]["notes"]))
        self.assertEqual(decision["rules"][4]["verdict"], "untested")

    def test_a_fixture_retired_by_hand_counts_as_taken_out(self):
        self.suite["fixtures"].remove(self.limit)
        retired = {**self.limit, "reviewer": "A", "date": "2026-03-02", "reason": "It fails"}
        for key in ("superseded", "excluded"):
            self.suite.update({"superseded": [], key: [retired]})
            self.assertIn("R4-out was taken out by hand", self.run_edited(FAULTY, 0).stderr)
            [decision] = self.summary("report", ".")["decisions"]
            self.assertEqual(decision["rules"][4]["verdict"], "untested")

    def test_a_gate_refuses_an_inventory_that_was_edited(self):
        name = "rules/MonthlyMaintenanceFee.rules.json"
        inventory = self.read_json(name)
        del inventory["rules"][1:]
        self.write(name, inventory)
        self.assertIn("edited by hand", self.cobeq("run", ".", "--command", RIGHT, "--rule", "R1",
                                                   "--min-rule-coverage", 100, status=2).stderr)

    def test_a_gate_leaves_out_an_excluded_rule_that_never_had_a_fixture(self):
        self.write("cobeq.toml", (EXAMPLE / "cobeq.toml").read_text().replace(
            '"2000-MONTHLY-FEE"\n', '"2000-MONTHLY-FEE"\nassume = ["NOT TIER-BASIC"]\n'))
        self.cobeq("generate", "--out", "out", "--jobs", 1)
        gated = ("run", "out", "--command", RIGHT, "--min-rule-coverage", 100)
        self.cobeq(*gated, status=1)
        self.cobeq("exclude", "out", "R2", "R3", "--reviewer", "A", "--reason", "Not sold")
        self.cobeq(*gated)

    def test_a_normalisation_that_only_the_suite_has_is_refused(self):
        self.suite["normalisations"].append(
            {"kind": "tolerance", "fields": ["fee"], "within": "20", "reason": "mine"})
        self.assertIn("normalisations or paths", self.run_edited(FAULTY, 2).stderr)
        del self.suite["origin"]["configuration"]
        self.assertIn("edited by hand", self.run_edited(FAULTY, 2).stderr)

    def test_a_configuration_from_windows_gives_the_same_suite_or_names_the_cause(self):
        text = (EXAMPLE / "cobeq.toml").read_text()
        self.write("cobeq.toml", text.replace("\n", "\r\n").encode("utf-8-sig"))
        self.cobeq("generate", "--check", "--jobs", 1)
        for content, words in ((text.encode("utf-16"), "UTF-8"),
                               (text.replace('"DDAFEE01.cbl"', r"'.\DDAFEE01.cbl'"), "with /")):
            self.write("cobeq.toml", content)
            self.assertIn(words, self.cobeq("generate", status=2).stderr)

    def test_what_a_reviewer_decided_binds_and_is_told(self):
        signed = ["--reviewer", "Head of Deposits", "--reason", "Premier pays nothing"]
        self.cobeq("exclude", ".", "R3", *signed)
        [gate] = self.summary("run", ".", "--command", RIGHT, "--min-rule-coverage", 100)["gates"]
        self.assertEqual((gate["passed"], gate["of"]), (5, 5))
        self.cobeq("amend", ".", "R6", "--then", "MOVE ZERO TO WS-FEE", *signed)
        text = " ".join(self.cobeq("run", ".", "--command", RIGHT, status=1).stdout.split())
        self.assertRegex(text, "superseded answer. Head of Deposits changed rule R6 on .* Premier")

    def configure(self, more):
        self.write("cobeq.toml", (EXAMPLE / "cobeq.toml").read_text() + more)

    def test_a_tolerance_needs_a_reason_outdates_runs_and_warns_if_it_hides_a_cent(self):
        self.run_edited(RIGHT, 0)
        self.configure(self.TOLERANCE.format("0.01"))
        self.assertIn("needs a `reason`", self.cobeq("generate", status=2).stderr)
        for within, warns in (("0.009", False), ("0.01", True)):
            self.configure(self.TOLERANCE.format(within) + 'reason = "a test"\n')
            self.cobeq("run", ".", "--command", RIGHT, status=2)
            made = self.cobeq("generate", "--update", "--jobs", 1).stderr
            [decision] = self.summary("report", ".")["decisions"]
            self.assertEqual({one["verdict"] for one in decision["rules"]}, {"untested"})
            ran = self.cobeq("run", ".", "--command", RIGHT).stderr
            self.assertEqual(["hides an error of 0.01 in fee" in one for one in (made, ran)],
                             [warns, warns])
