"""`cobeq mutate` on a whole suite and on weakened ones."""
from generated import GeneratingTest

SUITE = "fixtures/LIMITS.fixtures.json"


def misses_of(summary):
    return [(miss["file"], miss["line"], miss["kind"], miss["text"])
            for rule in summary["decisions"][0]["rules"] for miss in rule["misses"]]


class MutateTest(GeneratingTest):
    def setUp(self):
        super().setUp()
        self.suite = self.generate("LIMITS").suite

    def keep(self, wanted):
        fixtures = [fixture for fixture in self.suite["fixtures"] if wanted(fixture["given"])]
        self.write(SUITE, {**self.suite, "fixtures": fixtures})

    def new_misses(self, wanted):
        before = misses_of(self.summary("mutate", SUITE))
        self.keep(wanted)
        return [miss for miss in misses_of(self.summary("mutate", SUITE)) if miss not in before]

    def test_a_whole_suite_misses_only_what_no_input_shows(self):
        # QUANTITY * 7 + 3 is never 499, so a threshold one lower is no fault.
        summary = self.summary("mutate", SUITE)
        self.assertLessEqual({line for _, line, _, _ in misses_of(summary)},
                             {self.line_of("LIMITS", "QUANTITY * 7")})
        self.assertGreater(summary["caught"], 40)
        rules = summary["decisions"][0]["rules"]
        for key in ("mutants", "caught", "equivalent", "missed"):
            self.assertEqual(sum(rule[key] for rule in rules), summary[key])
        self.assertEqual(summary["caught"] + summary["equivalent"] + summary["missed"],
                         summary["mutants"])

    def test_without_the_values_at_a_threshold_its_relation_and_constant_are_missed(self):
        misses = self.new_misses(lambda given: given["BALANCE"] not in ("1499.99", "1500.00"))
        line = self.line_of("LIMITS", "BALANCE < 1500")
        self.assertEqual({miss[:3] for miss in misses},
                         {("LIMITS.cbl", line, "relation"), ("LIMITS.cbl", line, "constant")})
        printed = self.cobeq("mutate", SUITE).stdout
        for miss in misses:
            self.assertIn("missed {}:{}: {}: {}".format(*miss), printed)

    def test_without_one_value_of_a_condition_name_that_value_is_missed(self):
        [(_, line, kind, text)] = self.new_misses(lambda given: given["PLAN"] != "H")
        self.assertEqual((line, kind), (self.line_of("LIMITS", "WHEN PLAN-GOLD"), "88 value"))
        self.assertIn("'H'", text)

    def test_without_a_rule_its_statement_is_missed(self):
        misses = self.new_misses(lambda given: given["BRANCH-NO"] != 4711)
        self.assertIn((self.line_of("LIMITS", "'Y' TO HOME-FLAG"), "dropped statement"),
                      [miss[1:3] for miss in misses])

    def test_a_minimum_score_is_a_gate(self):
        self.cobeq("mutate", SUITE, "--min-score", 90)
        self.keep(lambda given: given == self.suite["fixtures"][0]["given"])
        self.cobeq("mutate", SUITE, "--min-score", 90, status=1)

    def test_a_changed_source_is_refused(self):
        self.write("LIMITS.cbl", (self.folder / "LIMITS.cbl").read_text().replace("1500", "1600"))
        self.assertIn("LIMITS.cbl", self.cobeq("mutate", SUITE, status=2).stderr)
