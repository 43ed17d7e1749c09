"""Excluding a class of fixture, on a batch program that has all four."""
import json
import shutil
import subprocess
import tempfile

from deciding import WHO
from generated import PROGRAMS
from support import COBEQ, CobeqTest

SUITE = "fixtures/POSTING.fixtures.json"
INVENTORY = "rules/POSTING.rules.json"
GENERATE = ("generate", "POSTING.cbl", "--dialect", "gnucobol", "--jobs", "1")
CLASSES = ("ordinary", "extreme", "invalid", "failure")


class ExcludeClassesTest(CobeqTest):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.generated = scratch.name
        shutil.copy(PROGRAMS / "POSTING.cbl", cls.generated)
        subprocess.run([COBEQ, *GENERATE], cwd=cls.generated, check=True, capture_output=True)

    def setUp(self):
        super().setUp()
        shutil.copytree(self.generated, self.folder, dirs_exist_ok=True)
        self.first = self.read_json(SUITE)["fixtures"]
        self.assertEqual({one["class"] for one in self.first}, set(CLASSES))

    def exclude(self, *options, status=0):
        return self.cobeq("exclude", ".", *options, *WHO, status=status)

    def rule_doing(self, words):
        [rule] = [one for one in self.read_json(INVENTORY)["rules"] if words in str(one["then"])]
        return rule["id"]

    def classes(self, key):
        return {one["class"] for one in self.read_json(SUITE)[key]}

    def excluded_rules(self):
        [decision] = self.summary("report", ".")["decisions"]
        return [one["id"] for one in decision["rules"] if one["verdict"] == "excluded"]

    def edit(self, old, new):
        text = (self.folder / "POSTING.cbl").read_text()
        self.assertIn(old, text)
        self.write("POSTING.cbl", text.replace(old, new))

    def test_generate_counts_the_classes_of_each_program_and_of_an_estate(self):
        counts = {name: sum(one["class"] == name for one in self.first) for name in CLASSES}
        self.assertEqual(self.summary(*GENERATE)["classes"], counts)
        self.assertIn("classes: " + ", ".join(f"{counts[name]} {name}" for name in CLASSES),
                      self.cobeq(*GENERATE).stdout)
        source = (self.folder / "POSTING.cbl").read_text()
        self.write("OTHER.cbl", source.replace("POSTING", "OTHER"))
        estate = self.summary(*GENERATE, "OTHER.cbl")
        self.assertEqual([one["classes"] for one in estate["decisions"]], [counts, counts])
        self.assertEqual(estate["classes"], {name: 2 * counts[name] for name in CLASSES})

    def test_what_only_the_class_showed_is_named_and_never_equal(self):
        bad_amount, doubling = self.rule_doing("BAD AMOUNT"), self.rule_doing("COMPUTE FEE")
        self.assertRegex(self.exclude("--class", "Invalid", "extreme", "--dry-run").stdout,
                         r"left untested:\n  B\d+\.\S+: .+ \(POSTING.cbl:\d+\)")
        done = self.exclude("--class", "Invalid", "extreme", "--json")
        self.assertIn(f"{bad_amount} has no fixture any more", done.stderr)
        effect = json.loads(done.stdout)
        self.assertEqual(effect["entry"]["classes"], ["extreme", "invalid"])
        self.assertEqual(effect["untestedRules"], [bad_amount])
        self.assertEqual(self.read_json(SUITE)["fixtures"],
                         [one for one in self.first if one["class"] in ("ordinary", "failure")])
        self.cobeq("verify", ".")
        self.cobeq("confirm", ".")
        run = self.summary("run", ".", "--cobol", "POSTING.cbl", "--min-rule-coverage", 100)
        self.assertEqual((run["excluded"], run.get("partial")), (1, None))

        report = self.summary("report", ".")
        [decision] = report["decisions"]
        rules = {one["id"]: one for one in decision["rules"]}
        self.assertEqual((rules[bad_amount]["verdict"], rules[bad_amount]["fixtureClass"]),
                         ("excluded", "invalid"))
        self.assertEqual(rules[doubling]["verdict"], "equal")
        self.assertIn("the extreme fixtures are excluded", str(rules[doubling]["gaps"]))
        lost = {side for one in self.first if one["class"] == "extreme"
                for side in one.get("boundaries", [])}
        extreme, invalid = decision["excludedClasses"]
        self.assertEqual((set(extreme["sides"]), invalid["rules"]), (lost, [bad_amount]))
        self.assertNotEqual(report["conclusion"]["state"], "agrees")
        first_page = self.cobeq("report", ".").stdout.split("How to read this report")[0]
        self.assertRegex(first_page, f"excluded the class invalid .*untested 1 rule .*{bad_amount}")

    def test_a_rule_that_another_class_fires_is_still_not_equal(self):
        self.edit("MOVE ZERO TO I-AMT", "MOVE SPACES TO IR")
        self.cobeq(*GENERATE, "--update")
        self.exclude("--class", "invalid")
        self.cobeq("confirm", ".")
        self.cobeq("run", ".", "--cobol", "POSTING.cbl")
        [decision] = self.summary("report", ".")["decisions"]
        [rule] = [one for one in decision["rules"] if one["id"] == self.rule_doing("BAD AMOUNT")]
        self.assertEqual(rule["verdict"], "unobserved")
        self.exclude("--class", "failure")
        self.assertIn(rule["id"], self.excluded_rules())

    def test_it_holds_through_later_generations_until_it_is_withdrawn(self):
        self.exclude("--class", "extreme")
        self.write("own.jsonl", "".join(json.dumps(one["given"]) + "\n" for one in self.first
                                        if one["class"] == "extreme" and "size" in one["id"]))
        self.edit("MOVE 5 TO FEE", "COMPUTE FEE = I-AMT * 300")
        suites = []
        for _ in range(3):
            self.cobeq(*GENERATE, "--update", "--add", "own.jsonl")
            suites.append(self.read_json(SUITE))
            self.assertEqual((self.classes("excluded"), self.classes("fixtures")),
                             ({"extreme"}, set(CLASSES) - {"extreme"}))
            self.edit("       PROCEDURE DIVISION.", "      * A remark.\n       PROCEDURE DIVISION.")
        ids = [sorted(one["id"] for one in suite["fixtures"] + suite["excluded"])
               for suite in suites]
        self.assertEqual(ids, [sorted(set(ids[0]))] * 3)
        excluded = suites[-1]["excluded"]
        self.assertTrue(any(one.get("own") for one in excluded))
        self.assertIn(self.rule_doing("* 300"), [one["rule"] for one in excluded])

        self.cobeq(*GENERATE)
        self.cobeq("withdraw", ".", 1, *WHO)
        suite = self.read_json(SUITE)
        self.assertEqual((sorted(one["id"] for one in suite["fixtures"]), suite["excluded"]),
                         (ids[0], []))
        self.assertNotIn("out of scope", (self.folder / INVENTORY).read_text())
        self.cobeq("verify", ".")

    def test_it_holds_through_an_amendment_and_a_fresh_suite(self):
        self.exclude("--class", "invalid")
        bad_amount = self.rule_doing("BAD AMOUNT")
        for command in (("amend", ".", self.rule_doing("MOVE 5"), "--then", "MOVE 6 TO FEE", *WHO),
                        (*GENERATE, "--fresh", "--update")):
            self.cobeq(*command)
            self.assertEqual((self.classes("excluded"), self.classes("fixtures")),
                             ({"invalid"}, set(CLASSES) - {"invalid"}))
            self.assertEqual(self.excluded_rules(), [bad_amount])
            self.cobeq("verify", ".")

    def test_technical_drops_the_failures_and_leaves_the_business_suite_whole(self):
        self.assertEqual(self.exclude("--technical").stderr, "")
        self.assertEqual(self.read_json(SUITE)["fixtures"],
                         [one for one in self.first if one["class"] != "failure"])
        self.assertEqual(sum("class" in one for one in self.read_json(INVENTORY)["rules"]), 2)
        self.assertEqual(self.excluded_rules(), [self.rule_doing("OPEN FAILED")])
        self.assertIn("out of scope, by entry 1",
                      self.exclude("--class", "failure", status=2).stderr)

    def test_ordinary_fixtures_and_the_last_fixture_cannot_be_excluded(self):
        every_rule = [one["id"] for one in self.read_json(INVENTORY)["rules"]]
        for options, words in ((["--class", "extreme,ordinary"], "ordinary cannot be excluded"),
                               (every_rule, "would leave the suite no fixture"),
                               ([], "needs at least one rule")):
            self.assertIn(words, self.exclude(*options, status=2).stderr)
        self.assertEqual(self.read_json(SUITE)["fixtures"], self.first)
        self.assertFalse((self.folder / "ledger").exists())

    def test_a_fixture_that_is_given_another_class_by_hand_still_fails_its_own(self):
        suite = self.read_json(SUITE)
        next(one for one in suite["fixtures"] if one["class"] == "ordinary")["class"] = "extreme"
        self.write(SUITE, suite)
        run = self.summary("run", ".", "--cobol", "POSTING.cbl", "--class", "ordinary", status=1)
        self.assertEqual(run["failed"], 1)
        self.assertIn("edited by hand", self.exclude("--class", "extreme", status=2).stderr)

    def test_a_fixture_cannot_be_put_under_the_exclusion_by_hand(self):
        self.exclude("--class", "extreme")
        suite = self.read_json(SUITE)
        moved = next(one for one in suite["fixtures"] if one["class"] == "ordinary")
        suite["fixtures"].remove(moved)
        entry = {key: suite["excluded"][0][key] for key in ("reviewer", "date", "reason", "entry")}
        suite["excluded"].append({**moved, **entry, "decidedRule": ""})
        self.write(SUITE, suite)
        self.assertIn(f"{moved['id']}: the ledger has not retired it",
                      self.cobeq("verify", ".", status=1).stdout)
