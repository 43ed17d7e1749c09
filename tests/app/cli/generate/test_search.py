"""What the search promises: dialogues that end, true reasons, and the same bytes every time."""
from generated import GeneratingTest
from support import ROOT

DIALECT = ("--dialect", "gnucobol")


def typed(fixture):
    return [value for reply in fixture["given"]["$replies"]["ACCEPT SYSIN"]
            for value in reply["INTO"].values()]


def shortest(made, predicate):
    """The commands of the shortest fixture that fires the rule."""
    rule = made.rule(predicate)["id"]
    texts = min((typed(one) for one in made.fixtures.values() if rule in one["fires"]), key=len)
    return [text.split(",")[0][:4].strip() for text in texts]


class DialogueTest(GeneratingTest):
    def test_a_fixture_goes_in_does_one_thing_and_leaves(self):
        made = self.generate("MENU", *DIALECT)
        self.assertEqual(made.summary["covered"], made.summary["rules"])
        for fixture in made.suite["fixtures"]:
            self.assertEqual(typed(fixture)[-1].split(",")[0][:4].strip(), "END")
        self.assertEqual(shortest(made, "COMMAND = 'HELP'"), ["HELP", "END"])
        self.assertEqual(shortest(made, "ANSWER = 'Y'"), ["OPEN", "DROP", "Y", "END"])
        self.assertEqual((made.findings("hazard"), made.suite.get("hazards", [])), ([], []))
        self.assertEqual(self.summary("confirm", ".")["passed"], len(made.fixtures))

    def test_a_first_look_leaves_a_dialogue_too(self):
        made = self.generate("MENU", "--effort", 0, *DIALECT)
        self.assertEqual(made.rule("COMMAND = 'HELP'")["status"], "covered")


class ReasonTest(GeneratingTest):
    def test_a_rule_with_two_ways_in_names_a_test_that_no_run_has_passed(self):
        made = self.generate("TWOWAYS")
        rule = made.rule("FLAG = 'Q'")
        self.assertEqual(rule["status"], "unreached")
        self.assertRegex(rule["reason"], "no input was found for which .*ROOT.* is true")


class ThreadsTest(GeneratingTest):
    def test_the_bytes_are_the_same_for_any_number_of_jobs(self):
        sources = [ROOT / "tests/cases/posting/DDAPST01.cbl",
                   ROOT / "tests/cases/loan/LNUWR010.cbl",
                   ROOT / "tests/app/cli/programs/MENU.cbl"]
        for source in sources:
            for jobs in (1, 3):
                self.cobeq("generate", source, "--out", jobs, "--jobs", jobs, *DIALECT)
            for name in (f"{kind}/{source.stem}.{kind}.json" for kind in ("fixtures", "rules")):
                self.assertEqual((self.folder / "1" / name).read_bytes(),
                                 (self.folder / "3" / name).read_bytes(), name)
