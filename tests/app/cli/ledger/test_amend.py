"""Amending and excluding rules, and what that does to the suite."""
import csv
import hashlib
import io
import json
import shlex

from deciding import INVENTORY, LEDGER, NO_FEE, SUITE, WHO, DecidingTest
from generated import PROGRAMS, Generated, GeneratingTest
from support import COBEQ, EXAMPLE, python
from confirm.test_kit import mainframe_results, platform_by_the_manuals

OLD = ("--command", python(EXAMPLE / "fee_service.py"))
NEW = ("--command", python(EXAMPLE / "amended_fee_service.py"))
LOWER = ("amend", ".", "R4", "--when", "WS-AVG-BAL < 4000.00 AND WS-DIRECT-DEP-CNT = ZERO")


class AmendTest(DecidingTest):
    def firing(self, rule):
        return {name for name, fixture in self.first.items() if rule in fixture["fires"]}

    def test_a_new_action_supersedes_exactly_the_rules_fixtures(self):
        source = self.text("DDAFEE01.cbl")
        self.decide(*NO_FEE)
        superseded, now = self.read_json(SUITE)["superseded"], self.fixtures()
        self.assertEqual({one["id"] for one in superseded}, self.firing("R6"))
        for old in superseded:
            new = now[old["successor"]]
            self.assertEqual((old["reviewer"], old["reason"]), (WHO[1], WHO[3]))
            self.assertEqual((new["given"], new["expect"], new["legacy"]["expect"]),
                             (old["given"], {"fee": "0.00"}, {"fee": "30.00"}))
        for name in set(self.first) - self.firing("R6"):
            self.assertEqual(now[name], self.first[name])
        self.assertEqual(self.text("DDAFEE01.cbl"), source)
        # R6's fee showed the age limits. Now another rule's must.
        charged = {one["given"]["age"] for one in now.values() if one["expect"]["fee"] != "0.00"}
        self.assertLessEqual({18, 64}, charged)
        self.cobeq("generate", "--check")

    def test_the_old_service_fails_and_a_new_one_and_the_legacy_pass(self):
        self.decide(*NO_FEE)
        self.assertIn("superseded", self.cobeq("run", ".", *OLD, status=1).stdout)
        self.cobeq("run", ".", *NEW)
        self.assertEqual(self.summary("confirm", ".", "--strict")["passed"], len(self.fixtures()))
        self.assertEqual(self.verdicts(),
                         {**{f"R{n}": "equal" for n in range(1, 6)}, "R6": "changed"})
        report = self.cobeq("report", ".", "--format", "markdown").stdout
        self.assertTrue(WHO[1] in report and WHO[3] in report, report)
        self.cobeq("run", ".", "--command", shlex.join([str(COBEQ), "eval"]), status=1)
        self.cobeq("run", ".", "--command", shlex.join([str(COBEQ), "eval", "--amended"]))
        self.assertGreater(self.summary("mutate", ".")["caught"], 0)

    def test_the_legacys_evidence_outlives_an_amendment(self):
        self.cobeq("confirm", ".")
        self.decide(*NO_FEE)
        self.assertIn(f"confirm.json: as written; {len(self.first)} passed",
                      self.cobeq("verify", ".").stdout)

    def test_a_new_threshold_gets_a_pair(self):
        self.decide(*LOWER)
        at = {one["given"]["avgBalance"]: one for one in self.fixtures().values()
              if "boundaries" in one}
        below, on = at["3999.99"], at["4000.00"]
        self.assertEqual(on["given"], {**below["given"], "avgBalance": "4000.00"})
        self.assertEqual([(one["rule"], one["expect"]["fee"]) for one in (below, on)],
                         [("R4", "18.00"), ("R5", "0.00")])
        self.assertEqual(on["legacy"]["expect"], {"fee": "18.00"})
        rules = self.read_json(INVENTORY)["rules"]
        self.assertEqual([rule["id"] for rule in rules if "legacy" in rule], ["R4", "R5"])
        self.cobeq("confirm", ".", "--strict")

    def test_the_other_arm_of_an_amended_condition_is_changed_with_it(self):
        self.decide(*LOWER)
        self.cobeq("run", ".", "--command", shlex.join([str(COBEQ), "eval", "--amended"]))
        self.cobeq("confirm", ".")
        table = self.cobeq("report", ".", "--format", "csv").stdout
        rows = {row["rule"]: row for row in csv.DictReader(io.StringIO(table))}
        self.assertEqual({rule: row["reviewer"] for rule, row in rows.items()
                          if row["verdict"] != "equal"}, {"R4": WHO[1], "R5": WHO[1]})
        self.assertEqual(rows["R5"]["verdict"], "changed")
        self.assertIn("amended with R4", rows["R5"]["why"])
        self.assertEqual(rows["R1"]["amendedFixtures"], "0")
        self.assertGreater(int(rows["R5"]["amendedFixtures"]), 0)

    def test_a_dry_run_shows_before_and_after_and_writes_nothing(self):
        before = self.text(SUITE)
        said = self.cobeq(*LOWER, "--dry-run").stdout
        self.assertIn('R4-in by R4-in-v2: fee was "18.00", and is now "0.00"', said)
        self.assertEqual(self.text(SUITE), before)
        self.assertFalse((self.folder / "ledger").exists())

    def test_what_does_not_fit_is_refused_with_its_cause(self):
        for arguments, cause in [
                (("R6", "--then", "MOVE 0 TO WS-FEES"), "--then:1:11"),
                (("R6", "--then", "MOVE 0 WS-FEE"), "--then:1"),
                (("R6", "--then", "COPY DDAACCT."), "cannot COPY"),
                (("R6", "--when", "TIER-PREMIER"), "no condition of its own"),
                (("R4", "--when", "TIER-PLUS MOVE 1 TO WS-FEE"), "a condition, and nothing else"),
                (("R6", "--then", "CONTINUE", "--at", "DDAFEE01.cbl:3"),
                 "DDAFEE01.cbl:86: MOVE 30"),
                (("R7", "--then", "CONTINUE"), "no rule R7"),
                (("R6",), "--then or --when")]:
            with self.subTest(arguments):
                self.assertIn(cause, self.decide("amend", ".", *arguments, status=2).stderr)
        self.assertIn("--reason", self.cobeq(*NO_FEE, *WHO[:2], status=2).stderr)
        self.assertFalse((self.folder / LEDGER).exists())

    def test_a_decision_does_not_carry_an_edit_with_it(self):
        self.edit('"fee": "12.00"', '"fee": "13.00"', SUITE)
        self.assertIn("not as it was generated", self.decide(*NO_FEE, status=2).stderr)

    def test_a_slip_is_refused(self):
        for rule, option, text, cause in [
                ("R4", "--when", "WS-AVG-BAL < '4000.00'", "cannot be compared with the text"),
                ("R4", "--when", "avgBalance < tier", "cannot be compared with the text"),
                ("R4", "--when", "tier = 4000", "cannot be compared with the text"),
                ("R4", "--when", "avgBalance < 4000.005", "in steps of 0.01"),
                ("R4", "--when", "age < 1000", "holds 0 to 999"),
                ("R4", "--when", "tier = 'PP'", "holds 1 character"),
                ("R4", "--when", "avgBalance < 40,00", "one amount or several"),
                ("R4", "--when", "avgBalance is less than $4.000", "write 4000 for thousands"),
                ("R6", "--then", "Set fee to 1.500", "or 1.50 for decimals"),
                ("R6", "--then", "COMPUTE WS-FEE = age + 1.500", "1.500 is ambiguous"),
                ("R6", "--then", "MOVE '15.00' TO WS-FEE", "'15.00' is text"),
                ("R6", "--then", "MOVE SPACES TO fee", "is text"),
                ("R6", "--then", "MOVE $100,000.00 TO fee", "-99999.99 to 99999.99"),
                ("R6", "--then", "COMPUTE fee = 15.005", "does not fit"),
                ("R6", "--then", "COMPUTE fee = 1000 * 100", "100000 does not fit"),
                ("R6", "--then", "COMPUTE fee = FUNCTION MIN(4,000 age)", "one amount or several"),
                ("R6", "--then", "IF age > '70' MOVE 1 TO fee END-IF", "compared with the text")]:
            with self.subTest(text):
                said = self.decide("amend", ".", rule, option, text, status=2).stderr
                self.assertIn(cause, said)
        self.assertFalse((self.folder / LEDGER).exists())

    def test_english_with_two_meanings_is_refused(self):
        for text, advice in [
                ("directDeposits is not 1 or 2", "is none of 1, 2"),
                ("WS-DIRECT-DEP-CNT is not 1 and 2", "is none of 1, 2"),
                ("avgBalance is less than $5,000.00 and directDeposits is 0 or 1", "(B or C)"),
                ("avgBalance is less than 4000 and directDeposits", "finish its test"),
                ("WS-AVG-BAL is less than 4000 and WS-DIRECT-DEP-CNT", "finish its test"),
                ("age is more than 60 or 5", "`X is 5`"),
                ("age is none of 1, 2 or 3", "only commas"),
                ("avgBalance is one of 100,200", "a comma and a space")]:
            for option, typed in [("--when", text), ("--then", f"IF {text} MOVE 1 TO fee END-IF")]:
                with self.subTest(typed):
                    said = self.decide("amend", ".", "R4", option, typed, status=2).stderr
                    self.assertIn(advice, said)
        self.assertFalse((self.folder / LEDGER).exists())

    def test_cobol_and_english_with_one_meaning_are_accepted(self):
        for text in ["WS-DIRECT-DEP-CNT NOT = 1 OR 2",
                     "WS-AVG-BAL < 5000 AND WS-DIRECT-DEP-CNT = 0 OR 1",
                     "ws-avg-bal is less than 4000 and ws-direct-dep-cnt",
                     "avgBalance is less than 5000 and (directDeposits is 0 or 1)",
                     "avgBalance is less than or equal to 5000 and TIER-PLUS",
                     "age is less than 30 and (age + directDeposits) is more than 20",
                     "not (age is 30 or 31)",
                     "avgBalance is less than age × 1.125"]:
            with self.subTest(text):
                self.cobeq("amend", ".", "R4", "--when", text, "--dry-run")

    def test_lists_and_rounding_are_read_as_the_pages_write_them(self):
        self.decide("amend", ".", "R4", "--when",
                    "age is one of 30, 40 to 42 [SOME-AGES] and directDeposits is none of 1, 2")
        self.decide("amend", ".", "R4", "--then", "Set fee to 20 ÷ 3, rounded\nADD 1 TO fee")
        self.assertEqual([self.fee_of(age=age) for age in (30, 31, 40, 42, 43)],
                         ["7.67", "0.00", "7.67", "7.67", "0.00"])
        self.assertEqual([self.fee_of(directDeposits=count) for count in (1, 2, 3)],
                         ["0.00", "0.00", "7.67"])
        self.decide("amend", ".", "R4", "--when", "directDeposits is not 1 and not zero")
        self.assertEqual([self.fee_of(directDeposits=count) for count in (0, 1, 2)],
                         ["0.00", "0.00", "7.67"])

    def test_a_slip_that_a_ledger_has_already_still_applies(self):
        suite, inventory = self.text(SUITE), self.text(INVENTORY)
        self.decide(*NO_FEE)
        lines = [line.replace("MOVE ZERO", "MOVE 15.005") + "\n"
                 for line in self.text(LEDGER).splitlines()
                 if not line.startswith(("added:", "hash:"))]
        digest = hashlib.sha256("".join(lines).encode()).hexdigest()
        for name, text in [(LEDGER, "".join(lines) + f"hash: {digest}\n"), (SUITE, suite),
                           (INVENTORY, inventory)]:
            self.write(name, text)
        self.cobeq("generate")
        self.assertEqual((self.states(), self.fee_of(tier="R")), (["in force"], "15.00"))
        self.decide("withdraw", ".", 1)
        self.assertLessEqual(set(self.first), set(self.fixtures()))

    def fee_of(self, **given):
        asked = json.dumps({"tier": "P", "age": 40, **given})
        return self.summary("explain", ".", "--given", asked)["decided"]["expect"]["fee"]

    def test_text_takes_the_names_words_and_amounts_of_the_pages(self):
        self.decide("amend", ".", "R4", "--when",
                    "avgBalance is at most $4,000.00 and age is not 41 and not 42")
        self.decide("amend", ".", "R4", "--then", "Set fee to age × 2\nADD 1,000.50 TO fee")
        self.assertEqual([self.fee_of(avgBalance="4000.00"), self.fee_of(avgBalance="4000.01"),
                          self.fee_of(age=41), self.fee_of(age=42)],
                         ["1080.50", "0.00", "0.00", "0.00"])
        self.assertIn("WS-AVG-BAL", self.text(LEDGER))
        self.assertNotIn("avgBalance", self.text(LEDGER))

    def test_the_other_arm_of_an_if_replaces_the_earlier_entry(self):
        self.decide(*LOWER)
        said = self.decide("amend", ".", "R5", "--when", "avgBalance >= 3000").stderr
        self.assertIn("this replaces entry 1", said)
        self.decide("amend", ".", "R3", "--when", "avgBalance >= 1000")
        self.assertEqual(self.states(), ["replaced", "in force", "in force"])
        self.assertEqual(self.fee_of(avgBalance="3500.00"), "0.00")
        self.decide("withdraw", ".", 2)
        self.assertEqual(self.states(), ["in force", "withdrawn", "in force", "in force"])
        self.assertEqual(self.fee_of(avgBalance="3500.00"), "18.00")

    def test_a_withdrawal_restores_the_fixtures_and_the_verdicts(self):
        self.cobeq("confirm", ".")
        self.cobeq("run", ".", *OLD)
        lost = self.summary(*NO_FEE, "--dry-run")["verdicts"]
        self.decide(*NO_FEE)
        self.assertEqual({one["rule"]: one["after"] for one in lost},
                         {rule: now for rule, now in self.verdicts().items() if now != "equal"})
        self.assertIn("R1", [one["rule"] for one in lost])
        self.decide(*LOWER)
        self.decide("withdraw", ".", 2)
        self.decide("withdraw", ".", 1)
        self.decide("exclude", ".", "R6")
        self.decide("withdraw", ".", 5)
        self.assertEqual({name: one["seal"] for name, one in self.fixtures().items()},
                         {name: one["seal"] for name, one in self.first.items()})
        self.assertEqual(set(self.verdicts().values()), {"equal"})
        self.cobeq("verify", ".")
        self.cobeq("generate", "--check")

    def test_a_withdrawal_brings_the_legacy_answers_back(self):
        self.decide(*NO_FEE)
        self.decide("withdraw", ".", 1)
        self.assertEqual(self.states(), ["withdrawn", "in force"])
        self.assertFalse([one for one in self.fixtures().values() if "legacy" in one])
        self.cobeq("run", ".", *OLD)
        self.assertIn("already", self.decide("withdraw", ".", 1, status=2).stderr)

    def test_excluded_fixtures_stop_binding_and_other_rules_get_new_ones(self):
        self.decide("exclude", ".", "R6")
        suite = self.read_json(SUITE)
        self.assertEqual({one["id"] for one in suite["excluded"]}, self.firing("R6"))
        self.assertFalse([one for one in suite["fixtures"] if "R6" in one["fires"]])
        self.assertLessEqual({17, 18, 64, 65}, {one["given"]["age"] for one in suite["fixtures"]})
        self.cobeq("run", ".", *NEW)
        self.cobeq("confirm", ".")
        self.assertEqual(self.verdicts(),
                         {**{f"R{n}": "equal" for n in range(1, 6)}, "R6": "excluded"})
        self.decide("withdraw", ".", 1)
        self.assertLessEqual(set(self.first), set(self.fixtures()))
        self.assertEqual(self.read_json(SUITE)["excluded"], [])

    def test_many_rules_are_excluded_by_one_entry(self):
        entry = self.summary("exclude", ".", "R2-R3", "r6", *WHO)["entry"]
        self.assertEqual(entry["rules"], ["R2", "R3", "R6"])
        self.assertEqual({one["rule"] for one in self.fixtures().values()}, {"R1", "R4", "R5"})

    def test_explain_tells_the_legacy_from_a_decision_and_a_regression(self):
        self.decide(*NO_FEE)
        self.decide("exclude", ".", "R2")
        for tier, fee, verdict, status in [("P", 18, "legacy", 0), ("R", 0, "decided", 0),
                                           ("R", 30, "superseded", 1),
                                           ("R", 29.99, "regression", 1),
                                           ("B", 1, "excluded", 0)]:
            asked = ("explain", ".", "--given", json.dumps({"tier": tier, "age": 40}),
                     "--observed", json.dumps({"fee": fee}))
            self.assertEqual(self.summary(*asked, status=status)["verdict"], verdict)
            if verdict == "decided":
                said = self.cobeq(*asked).stdout
                for part in ("R6 at DDAFEE01.cbl", "MOVE 30.00 TO WS-FEE", WHO[1], WHO[3]):
                    self.assertIn(part, said)


class RequestsTest(GeneratingTest):
    def test_kept_fixtures_go_on_serving_the_failures_of_requests(self):
        made = self.generate("DEBIT")
        self.cobeq("amend", ".", made.rule("H-IND < 0")["id"], "--then", "MOVE 'NL' TO RC", *WHO)
        now = Generated(None, self.read_json("fixtures/DEBIT.fixtures.json"),
                        self.read_json("rules/DEBIT.rules.json"))
        givens = [json.dumps(fixture["given"]) for fixture in now.fixtures.values()]
        self.assertEqual(len(set(givens)), len(givens))
        for request in ("SQL SELECT", "SQL UPDATE"):
            before, after = ({name: one["id"] for name, one in of.sides("failure", request).items()}
                             for of in (made, now))
            self.assertIn("-904", before)
            self.assertEqual(after, before)


class ShapesTest(GeneratingTest):
    def test_an_amended_suite_is_what_the_source_does_when_it_is_edited_alike(self):
        made = self.generate("INVOICE", "--dialect", "gnucobol")
        product = made.inventory["rules"][0]["id"]
        tax = next(rule["id"] for rule in made.inventory["rules"] if rule["paragraph"] == "TAXING")
        other = next(rule["id"] for rule in made.inventory["rules"]
                     if rule["paragraph"] == "SHIPPING" and not rule["then"])
        at = f"INVOICE.cbl:{self.line_of('INVOICE', 'MULTIPLY PRICE')}"
        edited = (PROGRAMS / "INVOICE.cbl").read_text()
        gap = "\n" + " " * 11
        for rule, option, text, old, new in [
                (product, ("--at", at, "--then"), "COMPUTE NET = PRICE * QUANTITY + 1",
                 "MULTIPLY PRICE BY QUANTITY GIVING NET", "{}"),
                (tax, ("--then",), "compute tax rounded = net * 0.075.",
                 "COMPUTE TAX = NET * 0.075.", "{}"),
                (made.rule("REGION = 'W'")["id"], ("--when",), "'E' THRU 'G'", "'W'", "{}"),
                (other, ("--then",), "IF MEMBER = 'Y' MOVE 1 TO FREIGHT",
                 "END-EVALUATE", "WHEN OTHER {} END-IF" + gap + "END-EVALUATE"),
                (made.rule("QUANTITY <= 10")["id"], ("--then",), "MOVE 7 TO REBATE",
                 "TO REBATE.", "TO REBATE END-IF" + gap + "ELSE {}."),
                (made.rule("NET <= 500")["id"], ("--when",), "NET <= 600",
                 "NET > 500", "NOT ({})")]:
            self.cobeq("amend", ".", rule, *option, text, *WHO)
            self.assertIn(old, edited)
            edited = edited.replace(old, new.format(text))
        self.write("edited/INVOICE.cbl", edited.replace("END-MULTIPLY", "END-COMPUTE"))
        self.assertEqual(self.summary("run", ".", "--cobol", "edited/INVOICE.cbl")["skipped"], 0)
        self.cobeq("confirm", ".", "--strict")
        rules = self.read_json("rules/INVOICE.rules.json")["rules"]
        self.assertEqual({rule["status"] for rule in rules}, {"covered"})
        self.assertEqual([rule["id"] for rule in rules if not rule["anchor"].endswith("/amended")],
                         [rule["id"] for rule in made.inventory["rules"]])
        self.assertEqual(len(rules), len(made.inventory["rules"]) + 2)
        self.cobeq("verify", ".")

    def test_a_mainframes_answer_is_adopted(self):
        self.generate("PLATFORM")
        self.cobeq("export", ".", "--to", "zos", "-o", "kit")

        def one_more_a_head(image):
            after = platform_by_the_manuals(image)
            if after is None or int(image[5:7].decode("cp037")) != heads:
                return after
            return after[:325] + f"{600 // heads + 1:03}".encode("cp037") + after[328:]

        suite = "fixtures/PLATFORM.fixtures.json"
        heads = self.read_json(suite)["fixtures"][0]["given"]["HEADS"]
        fixtures = (self.folder / "kit/FIXTURES.bin").read_bytes()
        self.write("back.bin", mainframe_results(fixtures, one_more_a_head))
        refuted = self.summary("confirm", ".", "--results", "back.bin", status=1)["failed"]
        self.assertEqual(self.summary("adopt", ".", *WHO)["superseded"], refuted)
        adopted = [one for one in self.read_json(suite)["fixtures"] if one.get("adopted")]
        self.assertEqual([one["expect"]["PER-HEAD"] for one in adopted],
                         [600 // heads + 1] * refuted)
        self.assertRegex(self.cobeq("verify", ".").stdout, r"mainframe.json: .* passed, 0 failed")
        self.cobeq("generate", "PLATFORM.cbl", "--check")
        model = [str(COBEQ), "eval", "PLATFORM.cbl"]
        self.assertEqual(self.summary("run", ".", "--command", shlex.join(model),
                                      status=1)["failed"],
                         refuted)
        self.cobeq("run", ".", "--command", shlex.join([*model, "--amended"]))
        self.assertIn("no result to adopt", self.cobeq("adopt", ".", *WHO, status=2).stderr)
