"""An estate counts each rule once, whoever calls whom. Each IF here has two rules."""
import csv
import io
import json

from estate_support import TWO_RULES, EstateTest, program

KEYS = ("rules", "covered", "unreachable", "unreached")
FOUR_RULES = ["MOVE 0 TO RESULT", "IF AMOUNT > 500 MOVE 5 TO RESULT END-IF",
              "IF AMOUNT = 7 MOVE 6 TO RESULT END-IF"]
CALL = "CALL 'CALLEE' USING AMOUNT RESULT"


class CountTest(EstateTest):
    def add_caller(self, name, condition="AMOUNT > 3"):
        self.add(name, f"IF {condition}", CALL, "ELSE MOVE 1 TO RESULT END-IF")

    def counts(self, *options, status=0):
        """The totals, and each decision's rules. The report must have the same."""
        made = self.generate(*options, status=status)
        rules = {one["decision"]: one["rules"] for one in made["decisions"]}
        for key in KEYS:
            self.assertEqual(made[key], sum(one[key] for one in made["decisions"]))
        report = self.summary("report", "out")
        self.assertEqual(report["totals"]["rules"], made["rules"])
        self.assertEqual(report["totals"]["verdicts"]["unreachable"], made["unreachable"])
        self.assertEqual({one["decision"]: one["rules"] for one in report["estate"]["ranking"]},
                         rules)
        rows = list(csv.DictReader(io.StringIO(self.cobeq("report", "out", "--format=csv").stdout)))
        self.assertEqual(len(rows), made["rules"])
        return [made[key] for key in KEYS], rules

    def test_a_callee_has_its_rules_and_its_callers_still_test_them(self):
        self.add("CALLEE", *FOUR_RULES)
        self.add_caller("ALPHA")
        self.add_caller("OMEGA", "AMOUNT > 600")
        for _ in ("generated", "from the cache"):
            self.assertEqual(self.counts(), ([8, 8, 0, 0], {"ALPHA": 2, "CALLEE": 4, "OMEGA": 2}))
        self.assertEqual(self.generate()["countedElsewhere"], 8)
        self.assertIn("In all: 8 rules, 8 covered",
                      self.cobeq("generate", "src", "--out", "out").stdout)
        fixtures = self.read_json("out/fixtures/ALPHA.fixtures.json")["fixtures"]
        self.assertLessEqual({5, 6}, {one["expect"]["RESULT"] for one in fixtures})
        self.assertEqual(self.summary("generate", "src/ALPHA.cbl", "--out", "alone")["rules"], 6)

    def test_shards_add_up(self):
        self.add("CALLEE", *FOUR_RULES)
        self.add_caller("ALPHA")
        shares = [self.generate("--shard", f"{n}/2")["rules"] for n in (1, 2)]
        self.assertEqual(sorted(shares), [2, 4])

    def test_a_callee_from_outside_counts_once_and_is_covered_if_any_caller_covers_it(self):
        self.write("lib/CALLEE.cbl", program("CALLEE", *FOUR_RULES))
        self.add_caller("HIGH", "AMOUNT > 600")
        self.add_caller("LOW", "AMOUNT < 100")
        self.assertEqual(self.counts("-I", "lib")[0], [8, 8, 0, 0])

    def test_a_callee_whose_suite_fails_counts_with_one_caller(self):
        self.add("CALLEE", *FOUR_RULES)
        self.add_caller("ALPHA")
        self.add_caller("OMEGA")
        self.write("out/ledger/CALLEE.ledger", "no entry\n")
        self.assertEqual(self.counts(status=2), ([8, 8, 0, 0], {"ALPHA": 6, "OMEGA": 2}))

    def test_a_namesake_of_the_callee_is_another_program(self):
        self.add("CALLEE", file="other/CALLEE")
        self.write("lib/CALLEE.cbl", program("CALLEE", TWO_RULES))
        self.add_caller("ALPHA")
        self.assertEqual(self.counts("-I", "lib")[1], {"ALPHA": 4, "CALLEE": 2})

    def test_a_copied_rule_belongs_to_each_program_that_copies_it(self):
        self.write("src/CHECK.cpy", f"           {TWO_RULES}\n")
        self.add("CALLEE", "COPY CHECK.")
        self.add("ALPHA", "COPY CHECK.", CALL)
        self.assertEqual(self.counts()[1], {"ALPHA": 2, "CALLEE": 2})

    def test_a_nested_program_counts_with_its_container(self):
        inner = program("INNER", "IF AMOUNT = 9 MOVE 2 TO RESULT END-IF")
        self.write("src/BOTH.cbl", "".join([
            program("ALPHA", TWO_RULES, CALL), "       END PROGRAM ALPHA.\n",
            program("CALLEE", TWO_RULES, "CALL 'INNER' USING AMOUNT RESULT"), inner,
            "       END PROGRAM INNER.\n       END PROGRAM CALLEE.\n"]))
        self.assertEqual(self.counts()[1], {"ALPHA": 2, "CALLEE": 4})
        self.assertEqual(self.summary("generate", "src/BOTH.cbl", "--out", "alone")["rules"], 6)

    def test_decisions_of_one_program_share_its_rules(self):
        self.write("P.cbl", program("P", "PERFORM ONE PERFORM TWO")
                   + f"       ONE.\n           {TWO_RULES}.\n"
                   + f"       TWO.\n           {FOUR_RULES[2]}.\n")
        self.write("cobeq.toml", '[[decision]]\nname = "WHOLE"\nsource = "P.cbl"\n'
                   '[[decision]]\nname = "PART"\nsource = "P.cbl"\nparagraph = "ONE"\n')
        made = self.summary("generate", "--out", "out")
        self.assertEqual([made["rules"], made["countedElsewhere"]], [4, 2])

    def test_a_difference_that_only_a_caller_shows_is_counted(self):
        self.add("CALLEE", *FOUR_RULES)
        self.add("ALPHA", CALL)
        self.cobeq("estate", "src", "--out", "out")
        self.cobeq("run", "out/fixtures/CALLEE.fixtures.json", "--cobol", "src/CALLEE.cbl")
        self.cobeq("run", "out/fixtures/ALPHA.fixtures.json", "--command",
                   f"sed -u 's/.*/{json.dumps({'RESULT': 999})}/'", status=1)
        report = self.summary("report", "out", status=1)
        totals = report["totals"]
        blamed = [rule for rule in report["decisions"][0]["rules"] if rule.get("causes")]
        self.assertTrue(blamed)
        self.assertEqual([totals["rules"], totals["verdicts"]["different"]], [4, len(blamed)])

    def test_a_driver_without_rules_of_its_own_must_still_be_confirmed(self):
        self.add("CALLEE", *FOUR_RULES)
        self.add("ALPHA", CALL)
        self.generate()
        self.cobeq("confirm", "out/fixtures/CALLEE.fixtures.json")
        for name in ("ALPHA", "CALLEE"):
            self.cobeq("run", f"out/fixtures/{name}.fixtures.json", "--cobol", f"src/{name}.cbl")
        self.assertEqual(self.summary("report", "out")["conclusion"]["state"], "unconfirmed")
