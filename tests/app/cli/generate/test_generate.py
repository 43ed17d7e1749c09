"""`cobeq generate` on the programs in programs/. Expected values follow from their arithmetic."""
from datetime import date, datetime
from decimal import ROUND_HALF_UP, Decimal

from generated import PROGRAMS, GeneratingTest

CENT = Decimal("0.01")


def day_of(number):
    return datetime.strptime(str(number), "%Y%m%d").date()


class ConditionTest(GeneratingTest):
    def setUp(self):
        super().setUp()
        self.made = self.generate("LIMITS")

    def test_a_threshold_is_taken_below_at_and_above(self):
        self.assertEqual(
            self.made.values("threshold", "BALANCE < 1500", "BALANCE", "LOW-FLAG"),
            {"below": ("1499.99", "Y"), "at": ("1500.00", "N"), "above": ("1500.01", "N")})

    def test_a_computed_threshold_is_hit_and_its_neighbours_are_the_nearest_that_occur(self):
        self.assertEqual(self.made.values("threshold", "QUANTITY * 7 + 3", "QUANTITY", "BULK-FLAG"),
                         {"below": (70, "N"), "at": (71, "Y"), "above": (72, "Y")})

    def test_an_equality_has_its_value_and_the_nearest_other(self):
        sides = self.made.values("equality", "BRANCH-NO", "BRANCH-NO", "HOME-FLAG")
        self.assertEqual(sides["at"], (4711, "Y"))
        self.assertIn(sides["other"], [(4710, "N"), (4712, "N")])

    def test_a_class_test_has_digits_and_others(self):
        sides = self.made.values("class", "ACCOUNT", "ACCOUNT", "DIGIT-FLAG")
        self.assertEqual({name: (len(text) == 3 and text.isdigit(), flag)
                          for name, (text, flag) in sides.items()},
                         {"true": (True, "Y"), "false": (False, "N")})

    def test_a_condition_name_has_each_value_and_one_outside(self):
        sides = self.made.values("condition name", "PLAN-GOLD", "PLAN", "POINTS")
        self.assertEqual((sides["'G'"], sides["'H'"]), (("G", 30), ("H", 30)))
        self.assertNotIn(sides["false"][0], ("G", "H"))

    def test_a_range_has_both_sides_of_both_ends(self):
        self.assertEqual(self.made.values("threshold", "AGE >= 18", "AGE", "WORK-FLAG"),
                         {"below": (17, "N"), "at": (18, "Y")})
        self.assertEqual(self.made.values("threshold", "AGE <= 64", "AGE", "WORK-FLAG"),
                         {"at": (64, "Y"), "above": (65, "N")})

    def test_each_declared_value_is_tried_and_an_undeclared_one(self):
        sides = self.made.values("values", "PLAN", "PLAN", "POINTS")
        plan, points = sides.pop("undeclared")
        self.assertEqual(dict(sides.values()), {"G": 30, "H": 30, "S": 20, "R": 10})
        self.assertEqual((plan in ("G", "H", "S", "R"), points), (False, 10))

    def test_an_input_is_taken_at_its_ends(self):
        sides = self.made.values("input", "BALANCE", "BALANCE")
        self.assertLess(Decimal(sides.pop("negative")), 0)
        self.assertEqual(sides, {"largest": "99999.99", "zero": "0.00", "smallest": "-99999.99"})
        self.assertEqual(self.made.values("input", "QUANTITY", "QUANTITY"),
                         {"largest": 999, "zero": 0})

    def test_a_pair_differs_in_one_input(self):
        for predicate, key in [("BALANCE < 1500.00", "BALANCE"), ("BRANCH-NO = 4711", "BRANCH-NO"),
                               ("QUANTITY * 7 + 3 >= 500", "QUANTITY"), ("WORKING-AGE", "AGE"),
                               ("ACCOUNT IS NUMERIC", "ACCOUNT"), ("PLAN-GOLD", "PLAN")]:
            with self.subTest(predicate):
                rule = self.made.rule(predicate)["id"]
                inside = self.made.fixtures[f"{rule}-in"]
                # Two pairs can end at one input, which then has the name of the first.
                outside = (self.made.fixtures.get(f"{rule}-out")
                           or self.made.sides("condition name", predicate)["false"])
                self.assertEqual([name for name, value in inside["given"].items()
                                  if value != outside["given"][name]], [key])
                self.assertEqual((rule in inside["fires"], rule in outside["fires"]), (True, False))
                self.assertNotEqual(inside["expect"], outside["expect"])

    def test_a_declared_value_that_falls_into_when_other_is_a_finding(self):
        [finding] = self.made.findings("declared value")
        self.assertIn("PLAN-RETIRED", finding["text"])
        self.assertEqual((finding["given"]["PLAN"], finding["rule"]),
                         ("R", self.made.rule("NOT PLAN-SILVER")["id"]))


class CalculationTest(GeneratingTest):
    def test_every_expected_value_is_the_arithmetic_of_its_inputs(self):
        for fixture in self.generate("AMOUNTS").suite["fixtures"]:
            given = fixture["given"]
            tax = (Decimal(given["PRICE"]) * Decimal("0.075")).quantize(CENT, ROUND_HALF_UP)
            self.assertEqual(fixture["expect"], {
                "TAX": str(tax), "SHARE": given["WEIGHT"] // 7,
                "LOAD": (given["PARCELS"] + 400) % 1000, "DISTANCE": abs(given["CHANGE"])})

    def test_rounding_has_a_tie_on_an_even_digit_and_a_value_on_either_side(self):
        sides = self.generate("AMOUNTS").values("rounding", "TAX", "PRICE")
        cents = {name: Decimal(price) * Decimal("7.5") for name, price in sides.items()}
        self.assertEqual(cents["tie"] % 2, Decimal("0.5"))
        self.assertTrue(0 < cents["down"] % 1 < 0.5 <= cents["up"] % 1, cents)

    def test_a_quotient_is_cut_where_rounding_would_go_up(self):
        for dialect in ("gnucobol", "ibm"):
            with self.subTest(dialect):
                made = self.generate("AMOUNTS", "--dialect", dialect)
                sides = made.values("truncation", "SHARE", "WEIGHT")
                self.assertIn(sides.get("cut", 0) % 7, (4, 5, 6))

    def test_the_last_value_that_fits_and_the_first_that_does_not(self):
        self.assertEqual(self.generate("AMOUNTS").values("size", "LOAD", "PARCELS", "LOAD"),
                         {"fits": (599, 999), "overflows": (600, 0)})

    def test_a_negative_value_goes_into_an_unsigned_item(self):
        sides = self.generate("AMOUNTS").values("sign", "DISTANCE", "CHANGE")
        self.assertLess(sides["negative"], 0)

    def test_each_hazard_has_its_line_and_an_input_that_shows_it(self):
        hazards = {one["line"]: one["given"] for one in self.generate("AMOUNTS").findings("hazard")}
        self.assertGreaterEqual(hazards.pop(self.line_of("AMOUNTS", "+ 400"))["PARCELS"], 600)
        self.assertLess(hazards.pop(self.line_of("AMOUNTS", "MOVE CHANGE"))["CHANGE"], 0)
        self.assertEqual(hazards, {})


class TableTest(GeneratingTest):
    def test_each_row_is_looked_up_and_one_lookup_misses(self):
        made = self.generate("TABLES")
        self.assertEqual(made.values("table", "ZONE-NAME", "ZONE", "RATE"),
                         {f"row {row}": (2 * "ABCDE"[row - 1], 110 * row) for row in range(1, 6)})
        self.assertIn(999, [fixture["expect"]["RATE"] for fixture in made.suite["fixtures"]])

    def test_a_cap_on_rows_spreads_them_evenly(self):
        self.write("cobeq.toml", "table_rows = 3\n")
        self.assertEqual(self.generate("TABLES").values("table", "ZONE-NAME", "ZONE"),
                         {"row 1": "AA", "row 3": "CC", "row 5": "EE"})

    def test_a_loop_is_taken_never_once_twice_and_to_the_last_row(self):
        made = self.generate("TABLES")
        counts = made.values("loop", "PERFORM VARYING", "LINE-COUNT")
        self.assertEqual({name: min(count, 4) for name, count in counts.items()},
                         {"0 passes": 0, "1 pass": 1, "2 passes": 2, "4 passes": 4})
        self.assertGreaterEqual(made.values("table", "LINE-AMOUNT", "LINE-COUNT")["row 4"], 4)
        for fixture in made.suite["fixtures"]:
            amounts = [fixture["given"][f"LINE-AMOUNT({row})"] for row in range(1, 5)]
            self.assertEqual(fixture["expect"]["TOTAL"],
                             sum(amounts[:fixture["given"]["LINE-COUNT"]]))

    def test_a_paragraph_is_performed_from_each_place(self):
        made = self.generate("TABLES")
        givens = {boundary["line"]: made.fixtures[boundary["sides"][0]["fixture"]]["given"]
                  for boundary in made.inventory["boundaries"] if boundary["kind"] == "perform"}
        for key in ("EXPRESS", "FRAGILE"):
            self.assertEqual(givens[self.line_of("TABLES", f"IF {key}")][key], "Y")


class DateTest(GeneratingTest):
    def configured(self, settings):
        self.write("cobeq.toml", f'[[decision]]\nname = "DATES"\nsource = "DATES.cbl"\n{settings}')
        return self.generate("DATES")

    def test_the_step_between_dates_is_a_day(self):
        self.assertEqual(
            self.generate("DATES").values("threshold", "OPENED", "OPENED", "TARIFF"),
            {"below": (20200229, "OLD"), "at": (20200301, "NEW"), "above": (20200302, "NEW")})

    def test_dates_are_valid_and_stand_at_the_ends_of_months_years_and_centuries(self):
        made = self.generate("DATES")
        for fixture in made.suite["fixtures"]:
            self.assertEqual(fixture["expect"]["DAYS-OPEN"],
                             (date(2025, 1, 1) - day_of(fixture["given"]["OPENED"])).days)
        dates = set(made.values("date", "OPENED", "OPENED").values())
        self.assertLessEqual({20000229, 21000301}, dates)
        self.assertEqual({number % 10000 for number in dates},
                         {101, 131, 201, 228, 229, 301, 330, 331, 401, 1230, 1231})

    def test_a_declared_date_is_written_in_its_format(self):
        made = self.configured('dates = { RENEWED = "DD/MM/YYYY" }')
        for fixture in made.suite["fixtures"]:
            renewed = datetime.strptime(fixture["given"]["RENEWED"], "%d/%m/%Y")
            self.assertEqual(fixture["expect"]["RENEWED-IN"], f"{renewed:%m}")
        self.assertIn("29/02/2000", made.values("date", "RENEWED", "RENEWED").values())

    def test_an_example_stands_where_any_value_would_do(self):
        made = self.configured("examples = { DEPOSIT = [1234.56] }")
        self.assertEqual(set(made.values("threshold", "OPENED", "DEPOSIT").values()), {"1234.56"})
        self.assertEqual(made.values("threshold", "DEPOSIT", "DEPOSIT")["at"], "50000.00")

    def test_an_assumption_is_kept_and_is_no_proof(self):
        made = self.configured('assume = ["DEPOSIT <= 40000"]')
        self.assertLessEqual(
            max(Decimal(fixture["given"]["DEPOSIT"]) for fixture in made.suite["fixtures"]), 40000)
        rule = made.rule("DEPOSIT > 50000")
        self.assertEqual(rule["status"], "unreached")
        self.assertIn("DEPOSIT <= 40000", rule["reason"])


class PlatformTest(GeneratingTest):
    def sensitive(self, cause):
        """The inputs and both answers of a fixture whose reasons have those words."""
        fixtures = [fixture for fixture in self.generate("PLATFORM").suite["fixtures"]
                    if cause in " ".join(fixture.get("platform", {}).get("reasons", []))]
        self.assertTrue(fixtures, f"no fixture is platform-sensitive for {cause}")
        fixture = min(fixtures, key=lambda one: "$abend" in one["expect"])
        self.assertEqual(fixture["platform"]["dialect"], "gnucobol")
        return fixture["given"], fixture["expect"], fixture["platform"]["expect"]

    def test_ibm_cuts_an_inner_quotient(self):
        given, ibm, gnucobol = self.sensitive(f"PLATFORM.cbl:{self.line_of('PLATFORM', '/ 4')}")
        year = given["YR"]
        self.assertNotEqual(year % 4, 0)
        self.assertEqual((ibm["LEAP-YR"], gnucobol["LEAP-YR"]), (year - year % 4, year))

    def test_ibm_orders_text_in_ebcdic(self):
        given, ibm, gnucobol = self.sensitive("EBCDIC")
        late = ["Y" if given["GRADE"].encode(code) > "M".encode(code) else "N"
                for code in ("cp037", "latin1")]
        self.assertEqual([ibm["LATE-FLAG"], gnucobol["LATE-FLAG"]], late)
        self.assertNotEqual(*late)

    def test_ibm_abends_on_a_zero_divisor(self):
        given, ibm, gnucobol = self.sensitive("divides by zero")
        self.assertEqual((given["HEADS"], ibm, gnucobol["PER-HEAD"]), (0, {"$abend": "S0CB"}, 7))

    def test_confirm_skips_those_and_passes_the_others(self):
        made = self.generate("PLATFORM")
        self.assertEqual(self.summary("confirm", ".")["skipped"], made.summary["platformSensitive"])
        results = self.read_json("results/PLATFORM.confirm.json")["results"]
        self.assertEqual({result["id"]: result["status"] for result in results},
                         {name: "skipped" if "platform" in fixture else "passed"
                          for name, fixture in made.fixtures.items()})

    def test_a_gnucobol_suite_is_confirmed_whole(self):
        self.generate("PLATFORM", "--dialect", "gnucobol")
        self.cobeq("confirm", ".", "--strict")


class GapTest(GeneratingTest):
    def test_a_rule_behind_an_unsupported_statement_has_it_as_its_reason(self):
        made = self.generate("GAPS")
        for predicate in ("ACTION = 'Q'", "SCORE > 500", "SCORE <= 500"):
            rule = made.rule(predicate)
            self.assertEqual(rule["status"], "unreached")
            self.assertIn("XML GENERATE", rule["reason"])
            self.assertIn(f"GAPS.cbl:{self.line_of('GAPS', 'XML GENERATE')}", rule["reason"])
        self.assertNotIn("Q", [fixture["given"]["ACTION"] for fixture in made.suite["fixtures"]])
        self.assertEqual([made.summary[key] for key in ("covered", "unreachable", "unreached")],
                         [4, 1, 3])

    def test_unset_storage_may_be_blank_or_not_but_spells_no_word(self):
        made = self.generate("UNSET")
        waits = {one["given"]["ACTION"]: "restsOn" in one for one in made.fixtures.values()}
        self.assertEqual((waits["W"], waits["B"]), (False, True))
        self.assertIn(self.line_of("UNSET", "MAINMENU"),
                      [finding["line"] for finding in made.inventory["findings"]])

    def test_a_dead_rule_is_proved_so_and_printed(self):
        made = self.generate("GAPS")
        rule = made.rule("SCORE < 600")
        [finding] = made.findings("unreachable")
        self.assertEqual((rule["status"], finding["rule"], finding["line"]),
                         ("unreachable", rule["id"], self.line_of("GAPS", "SCORE < 600")))
        self.assertIn(f"{rule['id']} can never fire", self.cobeq("generate", "GAPS.cbl").stdout)

    def test_an_input_with_no_known_result_is_a_hazard_and_no_fixture(self):
        suite = self.generate("GAPS").suite
        [hazard] = suite["hazards"]
        self.assertEqual(hazard["line"], self.line_of("GAPS", "MOVE FACTOR"))
        self.assertEqual(hazard["given"]["ACTION"], "T")
        self.assertNotIn(hazard["given"]["SLOT"], (1, 2, 3))
        self.assertEqual({fixture["given"]["SLOT"] for fixture in suite["fixtures"]
                          if fixture["given"]["ACTION"] == "T"}, {1, 2, 3})


class WholeSuiteTest(GeneratingTest):
    def test_gnucobol_confirms_every_fixture(self):
        fixtures = sum(self.generate(name).summary["fixtures"]
                       for name in ("AMOUNTS", "DATES", "GAPS", "LIMITS", "TABLES"))
        self.assertEqual(self.summary("confirm", ".", "--strict")["passed"], fixtures)

    def test_the_number_of_jobs_changes_no_byte(self):
        files = []
        for jobs in ("1", "2"):
            self.cobeq("generate", PROGRAMS, "--jobs", jobs, "--out", jobs)
            files.append({path.name: path.read_text()
                          for path in (self.folder / jobs).glob("*/*.json")})
        self.assertEqual(len(files[0]), 2 * len(list(PROGRAMS.glob("*.cbl"))))
        self.assertEqual(*files)

    def test_a_source_that_cannot_be_read_leaves_the_previous_suite(self):
        suite = self.generate("AMOUNTS").suite
        self.write("AMOUNTS.cbl", (PROGRAMS / "AMOUNTS.cbl").read_text().replace("+ 400", "+"))
        self.assertIn("AMOUNTS.cbl:", self.cobeq("generate", "AMOUNTS.cbl", status=2).stderr)
        self.assertEqual(self.read_json("fixtures/AMOUNTS.fixtures.json"), suite)
