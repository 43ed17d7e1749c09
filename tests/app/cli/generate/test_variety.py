"""Classes, values that could be real, pairs of rules, rows of tables and batch files."""
import collections
import datetime
import json
from decimal import Decimal

from generated import GeneratingTest
from small_programs import cobol, program
from support import ROOT

DIALECT = ("--dialect", "gnucobol")


class VarietyTest(GeneratingTest):
    def made(self, source, *options):
        self.write("P.cbl", source)
        self.summary("generate", "P.cbl", *DIALECT, *options)
        self.inventory = self.read_json("rules/P.rules.json")
        self.fixtures = self.read_json("fixtures/P.fixtures.json")["fixtures"]
        return [one for one in self.fixtures if one["class"] == "ordinary"]

    def assert_fails(self, source, old, new):
        """GnuCOBOL runs the changed program on the ordinary fixtures."""
        self.assertEqual(source.count(old), 1)
        self.write("new/P.cbl", source.replace(old, new))
        self.cobeq("run", ".", "--cobol", "new/P.cbl", "--class", "ordinary", status=1)


class ClassTest(VarietyTest):
    def test_only_an_extreme_fixture_overflows_or_loses_a_sign(self):
        ordinary = self.made(program(
            ["PRICE PIC 9(5)V99", "UNITS PIC 999", "REBATE PIC 9(5)V99", "TOTAL PIC 9(5)V99",
             "BAND PIC 9"],
            ["COMPUTE TOTAL = PRICE * UNITS - REBATE", "MOVE 1 TO BAND",
             "IF TOTAL > 5000 MOVE 2 TO BAND END-IF"]))

        def exact(one):
            given = one["given"]
            return Decimal(given["PRICE"]) * given["UNITS"] - Decimal(given["REBATE"])

        for one in ordinary:
            self.assertEqual(Decimal(one["expect"]["TOTAL"]), exact(one))
        self.assertLessEqual({Decimal("5000.00"), Decimal("5000.01")}, set(map(exact, ordinary)))
        extreme = [exact(one) for one in self.fixtures if one["class"] == "extreme"]
        self.assertTrue(min(extreme) < 0 and max(extreme) >= 100000)

    def test_a_year_that_is_cut_to_two_digits_is_ordinary_and_stays_so(self):
        source = program(["START-YEAR PIC 9(4)", "KIND PIC X", "SHORT PIC 99", "FEE PIC 99"],
                         ["MOVE START-YEAR TO SHORT", "MOVE 5 TO FEE",
                          "IF KIND = 'A' MOVE 7 TO FEE END-IF"])
        cut = [one for one in self.made(source) if one["given"]["START-YEAR"] > 1900]
        self.assertEqual({one["expect"]["FEE"] for one in cut}, {5, 7})
        before = self.fixtures
        self.made(source)
        self.assertEqual(self.fixtures, before)

    def test_an_impossible_date_and_a_letter_in_a_number_are_invalid(self):
        ordinary = self.made(program(
            ["PAID-DATE PIC 9(8)", "AMOUNT PIC 9(4)", "RC PIC 9"],
            ["MOVE 0 TO RC", "IF AMOUNT NOT NUMERIC MOVE 1 TO RC END-IF",
             "IF PAID-DATE (5:2) > '12' MOVE 2 TO RC END-IF"]))
        self.assertEqual({one["expect"]["RC"] for one in ordinary}, {0})
        reasons = {one["expect"]["RC"]: one["classReason"] for one in self.fixtures
                   if one["class"] == "invalid"}
        self.assertEqual((reasons[1], reasons[2]),
                         ("AMOUNT holds no number", "PAID-DATE holds no date or time"))

    def test_values_fit_their_declared_columns(self):
        ordinary = self.made(program(
            ["SEEN PIC X(10)", "STAMP PIC X(26)", "QTY PIC S9(9) COMP"],
            ["EXEC SQL INSERT INTO STOCK (SEEN_ON, AT_TIME, QTY)",
             "    VALUES (:SEEN, :STAMP, :QTY) END-EXEC"],
            ["    EXEC SQL INCLUDE SQLCA END-EXEC.", "    EXEC SQL DECLARE STOCK TABLE",
             "    (SEEN_ON DATE, AT_TIME TIMESTAMP, QTY DECIMAL(3, 0))", "    END-EXEC."]))
        self.assertTrue(ordinary)
        for one in ordinary:
            datetime.date.fromisoformat(one["given"]["SEEN"])
            datetime.datetime.strptime(one["given"]["STAMP"], "%Y-%m-%d-%H.%M.%S.%f")
            self.assertLess(abs(one["given"]["QTY"]), 1000)
        classes = {one["class"] for one in self.fixtures if one["given"]["QTY"] == 999999999}
        self.assertEqual(classes, {"invalid"})

    def test_an_overflow_is_extreme_though_its_rule_always_makes_it(self):
        ordinary = self.made(program(
            ["LOAN PIC 9(7)V99", "FEE PIC 9(3)V99"],
            ["MOVE 20 TO FEE", "IF LOAN > 50000 COMPUTE FEE = LOAN * .02 END-IF"]))
        self.assertEqual({one["expect"]["FEE"] for one in ordinary}, {"20.00"})
        self.assertEqual(self.inventory["rules"][0]["status"], "covered")

    def test_a_date_in_parts_is_valid_in_any_order(self):
        for parts, digits in (("MM DD CCYY", "224"), ("YY MM DD", "222"),
                              ("DAY MONTH YEAR", "224")):
            fields = [f"10 EFF-{part} PIC 9({size})" for part, size in zip(parts.split(), digits)]
            source = program(["EFF-DATE", *fields, "FEE PIC 99", "SHOWN PIC X(8)"],
                             ["MOVE 1 TO FEE MOVE EFF-DATE TO SHOWN",
                              f"IF {fields[1].split()[1]} > 11 MOVE 2 TO FEE",
                              f"END-IF IF {fields[2].split()[1]} > 28 ADD 4 TO FEE END-IF"])
            with self.subTest(parts):
                self.write("P.cbl", source.replace("05 10 ", "10 "))
                self.summary("generate", "P.cbl", "--out", digits + parts[0])
                suite = self.read_json(f"{digits}{parts[0]}/fixtures/P.fixtures.json")
                dates = [{key[4]: value for key, value in one["given"].items()
                          if key.startswith("EFF-")}
                         for one in suite["fixtures"] if one["class"] == "ordinary"]
                self.assertTrue(dates)
                for date in dates:
                    datetime.date(date.get("C") or date["Y"] + 2000 * (digits == "222"),
                                  date["M"], date["D"])

    def test_a_date_of_nines_that_the_program_names_is_ordinary(self):
        ordinary = self.made(program(
            ["END-DATE PIC 9(8)", "FEE PIC 99"],
            ["MOVE 1 TO FEE", "IF END-DATE = 99999999 MOVE 2 TO FEE END-IF"]))
        self.assertIn(99999999, [one["given"]["END-DATE"] for one in ordinary])


class ValuesTest(VarietyTest):
    def test_codes_and_dates_could_be_real_and_vary(self):
        ordinary = self.made(program(
            ["REVENUE PIC X(4)", "OPEN-DATE PIC X(10)", "EXPIRY-DATE PIC X(10)", "DAYS PIC 999",
             "PAY PIC 9(6)", "SHOWN PIC X(20)"],
            ["COMPUTE PAY = DAYS * 3", "IF REVENUE = '0651' COMPUTE PAY = DAYS * 5 END-IF",
             "IF REVENUE = '0652' COMPUTE PAY = DAYS * 7 END-IF",
             "STRING OPEN-DATE EXPIRY-DATE DELIMITED SIZE INTO SHOWN"]))
        for given in (one["given"] for one in ordinary):
            self.assertIn(given["REVENUE"], ("0651", "0652", ""))
            self.assertLess(datetime.date.fromisoformat(given["OPEN-DATE"]),
                            datetime.date.fromisoformat(given["EXPIRY-DATE"]))
        for key in ("DAYS", "OPEN-DATE"):
            counts = collections.Counter(one["given"][key] for one in ordinary)
            self.assertLessEqual(2 * max(counts.values()), len(ordinary))


class PairsTest(VarietyTest):
    SOURCE = program(
        ["AGE PIC 99", "PLAN PIC X", "MILES PIC 9(5)", "BASE PIC 9(4)", "PAY PIC 9(6)V99"],
        ["MOVE BASE TO PAY", "IF AGE < 21 MULTIPLY 2 BY PAY END-IF",
         "IF MILES > 15000 ADD 25 TO PAY END-IF", "IF PLAN = 'S' MULTIPLY 0.9 BY PAY END-IF",
         "IF AGE > 74 ADD 40 TO PAY END-IF"])

    def test_each_pair_of_arms_shows_or_is_impossible(self):
        ordinary = self.made(self.SOURCE)
        arms = [(given["AGE"] < 21, given["MILES"] > 15000, given["PLAN"] == "S", given["AGE"] > 74)
                for given in (one["given"] for one in ordinary)]
        for first, second in [(0, 1), (0, 2), (1, 2), (1, 3), (2, 3)]:
            self.assertEqual(len({(one[first], one[second]) for one in arms}), 4)
        self.assertEqual(self.inventory["pairsShown"], 6 * 4 - 1)
        self.assertEqual([one["status"] for one in self.inventory["openPairs"]], ["unreachable"])
        self.assert_fails(self.SOURCE, "PLAN = 'S'", "PLAN = 'S' AND AGE > 20")

    def test_arms_that_exclude_each_other_only_within_one_pass_are_not_proved_apart(self):
        self.made(program(
            ["N PIC 9", "X PIC 9 OCCURS 9", "PAY PIC 9(6)"],
            ["MOVE 1 TO PAY", "PERFORM VARYING I FROM 1 BY 1 UNTIL I > N",
             "IF X (I) < 3 ADD 5 TO PAY END-IF", "IF X (I) > 6 ADD 70 TO PAY END-IF",
             "END-PERFORM"], ["01  I PIC 99."]))
        self.assertEqual([one["status"] for one in self.inventory["openPairs"]], ["unreached"])

    def test_regrouped_conditions_and_effects_that_do_not_stack_are_mutants(self):
        source = program(["A PIC 9", "B PIC 9", "C PIC 9", "PAY PIC 99"],
                         ["MOVE 1 TO PAY", "IF (A = 1 OR B = 2) AND C > 4 ADD 10 TO PAY END-IF",
                          "IF C = 7 ADD 20 TO PAY END-IF"])
        self.made(source)
        self.assert_fails(source, "(A = 1 OR B = 2) AND", "A = 1 OR B = 2 AND")
        kinds = {"grouping", "combination"}
        self.assertEqual(self.missed_kinds() & kinds, set())
        suite = self.read_json("fixtures/P.fixtures.json")
        suite["fixtures"] = [one for one in self.fixtures if one["expect"]["PAY"] == 11]
        self.write("fixtures/P.fixtures.json", json.dumps(suite))
        self.assertLessEqual(kinds, self.missed_kinds())

    def missed_kinds(self):
        rules = self.summary("mutate", ".")["decisions"][0]["rules"]
        return {miss["kind"] for rule in rules for miss in rule["misses"]}


class TableTest(VarietyTest):
    @staticmethod
    def source(rows, lookup):
        return program(
            ["WANTED PIC 9(4)", "AMOUNT PIC 9(4)", "PAY PIC 9(7)V99"],
            ["MOVE 0 TO PAY", "SET IX TO 1", f"SEARCH RATE-ROW WHEN {lookup}",
             "    COMPUTE PAY = AMOUNT * RATE (IX)", "END-SEARCH"],
            ["01  RATES.", *(f"    05 FILLER PIC X(7) VALUE '{row}'." for row in rows),
             "01  FILLER REDEFINES RATES.", f"    05 RATE-ROW OCCURS {len(rows)} INDEXED BY IX.",
             "       10 RATE-KEY PIC 9(4).", "       10 RATE PIC 9V99."])

    ROWS = [f"{1000 + 13 * row:04}{100 + row:03}" for row in range(90)]

    def test_each_row_that_a_key_can_find_is_used(self):
        source = self.source(self.ROWS + ["1013555"], "RATE-KEY (IX) = WANTED")
        ordinary = self.made(source)
        self.assertLessEqual({int(row[:4]) for row in self.ROWS},
                             {one["given"]["WANTED"] for one in ordinary})
        table, = self.inventory["tables"]
        self.assertEqual((table["rows"], table["rowsUsed"], table["cellsShown"]), (91, 90, 180))
        self.assertEqual([(gap["row"], gap["reason"]) for gap in table["gaps"]],
                         [(91, "row 2 has the same key")])
        self.assert_fails(source, "1611147", "1611148")

    def test_both_sides_of_each_band_are_used(self):
        source = self.source(self.ROWS, "WANTED <= RATE-KEY (IX)")
        wanted = {one["given"]["WANTED"] for one in self.made(source)}
        self.assertLessEqual({int(row[:4]) + step for row in self.ROWS for step in (0, 1)}, wanted)

    def test_table_rows_is_a_limit(self):
        self.write("cobeq.toml", "table_rows = 40\n")
        self.made(self.source(self.ROWS, "RATE-KEY (IX) = WANTED"))
        gaps = self.inventory["tables"][0]["gaps"]
        self.assertEqual({gap["because"]["kind"] for gap in gaps}, {"past row limit"})
        self.assertGreater(min(gap["row"] for gap in gaps), 40)


class BatchTest(VarietyTest):
    def test_jobs_mostly_end_well_and_failures_stand_alone(self):
        self.summary("generate", ROOT / "tests/cases/posting/DDAPST01.cbl", *DIALECT)
        fixtures = self.read_json("fixtures/DDAPST01.fixtures.json")["fixtures"]
        ordinary = [one for one in fixtures if one["class"] == "ordinary"]
        well = [one for one in ordinary if one["expect"].get("$returnCode") in (0, 4)]
        self.assertGreater(3 * len(well), 2 * len(ordinary))
        for one in fixtures:
            failed = [reply for replies in one["given"].get("$replies", {}).values()
                      for reply in replies if reply.get("status", "00") != "00"]
            self.assertEqual(len(failed), 1 if one["class"] == "failure" else 0, one["id"])
        self.assertTrue(any(
            "R07" in [reject["RJ-REASON"] for reject in one["expect"]["$written"]["REJECT-FILE"]]
            for one in ordinary if "that a threshold does not count" in one["why"]))
        for one in ordinary:
            accounts = [int(record["TR-ACCT-NO"])
                        for record in one["given"]["$files"].get("TRAN-FILE", [])
                        if record["TR-REC-TYPE"] == "D" and "TR-ACCT-NO" in record]
            self.assertEqual(accounts, sorted(accounts), one["id"])

    def test_a_record_that_does_not_count_comes_before_a_threshold(self):
        source = cobol(
            "IDENTIFICATION DIVISION.", "PROGRAM-ID. P.", "ENVIRONMENT DIVISION.",
            "INPUT-OUTPUT SECTION.", "FILE-CONTROL.", "    SELECT ITEMS ASSIGN TO ITEMS.",
            "DATA DIVISION.", "FILE SECTION.", "FD  ITEMS.", "01  ITEM.", "    05 KIND PIC XX.",
            "    05 AMOUNT PIC 9(5).", "WORKING-STORAGE SECTION.", "01  N PIC 99 VALUE 0.",
            "PROCEDURE DIVISION.", "    OPEN INPUT ITEMS.", "NEXT-ITEM.",
            "    READ ITEMS AT END CLOSE ITEMS STOP RUN.",
            "    IF KIND NOT = 'AT' GO TO NEXT-ITEM.",
            "    IF AMOUNT = 777 DISPLAY 'REFUSED'", "        GO TO NEXT-ITEM.",
            "    ADD 1 TO N.", "    IF N = 6 DISPLAY 'CHARGED ' AMOUNT.", "    GO TO NEXT-ITEM.")
        ordinary = self.made(source)
        self.assertTrue(any("that a threshold does not count" in one["why"] for one in ordinary))
        self.assert_fails(source, "DISPLAY 'REFUSED'", "DISPLAY 'REFUSED' ADD 1 TO N")

    def test_a_header_whose_type_has_no_name_gets_its_own_layout(self):
        self.made(cobol(
            "IDENTIFICATION DIVISION.", "PROGRAM-ID. P.", "ENVIRONMENT DIVISION.",
            "INPUT-OUTPUT SECTION.", "FILE-CONTROL.", "    SELECT ITEMS ASSIGN TO ITEMS.",
            "DATA DIVISION.", "FILE SECTION.", "FD  ITEMS.", "01  ITEM.", "    05 KIND PIC X.",
            "    05 AMOUNT PIC 9(14).", "01  HEAD.", "    05 FILLER PIC X.",
            "    05 SENT PIC 9(8).", "    05 SENDER PIC X(6).", "PROCEDURE DIVISION.",
            "    OPEN INPUT ITEMS READ ITEMS AT END STOP RUN.",
            "    IF KIND = 'H' AND SENDER = 'BILL' DISPLAY SENT",
            "        READ ITEMS AT END STOP RUN END-READ",
            "        IF AMOUNT > 500 DISPLAY 'LARGE'.", "    STOP RUN."))
        self.assertEqual({rule["status"] for rule in self.inventory["rules"]}, {"covered"})

    def test_a_key_comes_twice_and_a_product_overflows(self):
        ordinary = self.made(cobol(
            "IDENTIFICATION DIVISION.", "PROGRAM-ID. P.", "ENVIRONMENT DIVISION.",
            "INPUT-OUTPUT SECTION.", "FILE-CONTROL.", "    SELECT ITEMS ASSIGN TO ITEMS.",
            "    SELECT BOOK ASSIGN TO BOOK ORGANIZATION INDEXED",
            "        ACCESS RANDOM RECORD KEY BOOK-ID FILE STATUS ST.",
            "DATA DIVISION.", "FILE SECTION.", "FD  ITEMS.", "01  ITEM.",
            "    05 ITEM-ID PIC X(8).", "    05 BALANCE PIC 9(9)V99.", "    05 RATE PIC 9(4)V99.",
            "FD  BOOK.", "01  ENTRY-1.", "    05 BOOK-ID PIC X(8).", "    05 GAIN PIC 9(9)V99.",
            "WORKING-STORAGE SECTION.", "01  ST PIC XX.", "PROCEDURE DIVISION.",
            "    OPEN INPUT ITEMS OUTPUT BOOK.", "NEXT-ITEM.",
            "    READ ITEMS AT END CLOSE ITEMS BOOK STOP RUN.", "    MOVE ITEM-ID TO BOOK-ID",
            "    COMPUTE GAIN = BALANCE * RATE / 1200", "    WRITE ENTRY-1",
            "    IF ST NOT = '00' DISPLAY 'NOT BOOKED'.", "    GO TO NEXT-ITEM."))

        def items(one):
            return one["given"]["$files"].get("ITEMS", [])

        self.assertTrue(any(len({item["ITEM-ID"] for item in items(one)}) < len(items(one))
                            for one in ordinary))
        self.assertTrue(any(Decimal(item["BALANCE"]) * Decimal(item["RATE"]) / 1200 >= 10 ** 9
                            for one in self.fixtures if one["class"] == "extreme"
                            for item in items(one)))
