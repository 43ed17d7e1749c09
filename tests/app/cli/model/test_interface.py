"""What a rewrite is held to: outputs that are kept or handed on, assumptions and key order."""
import json

from support import CobeqTest, python


def program(working, linkage, procedure, environment=""):
    using = " USING LK" if linkage else ""
    text = (f"IDENTIFICATION DIVISION.\nPROGRAM-ID. P.\n{environment or 'DATA DIVISION.'}\n"
            f"WORKING-STORAGE SECTION.\n{working}\nLINKAGE SECTION.\n{linkage}\n"
            f"PROCEDURE DIVISION{using}.\n{procedure}\n")
    return "".join(f"       {line}\n" for line in text.splitlines())


def service(answer):
    return ("import json, sys\nfor line in sys.stdin:\n    g = json.loads(line)\n"
            f"    print(json.dumps({answer}), flush=True)\n")


class InterfaceTest(CobeqTest):
    def generate(self, source, *options, configuration=None):
        self.write("P.cbl", source)
        if configuration:
            self.write("cobeq.toml", f'[[decision]]\nname = "P"\nsource = "P.cbl"\n{configuration}')
        self.counts = self.summary("generate", "P.cbl", "--out", "out", *options)
        self.fixtures = self.read_json("out/fixtures/P.fixtures.json")["fixtures"]

    def run_service(self, answer, status):
        self.cobeq("run", "out", "--command", python(self.write("t.py", service(answer))),
                   status=status)

    def assert_all_confirm(self):
        confirmed = self.summary("confirm", "out")
        self.assertEqual(confirmed["passed"], len(self.fixtures), confirmed)


class KeptOutputs(InterfaceTest):
    SOURCE = program("", """01 LK.
   05 N PIC 9.
   05 NOTE-TEXT PIC X(4).
   05 FEE PIC 99V99 COMP-3.
   05 ALWAYS PIC X.""", """
    MOVE 'Y' TO ALWAYS
    EVALUATE N
      WHEN 1 MOVE 'ONE' TO NOTE-TEXT MOVE 1.50 TO FEE
      WHEN 2 GOBACK
      WHEN 3 STOP RUN
    END-EVALUATE
    GOBACK.""")

    @staticmethod
    def wiping(when):
        return (f"{{'ALWAYS': 'Y', 'NOTE-TEXT': 'ONE' if g['N'] == 1 else '' if {when} else "
                "g['NOTE-TEXT'], 'FEE': '1.50' if g['N'] == 1 else g['FEE']}")

    def test_a_service_that_wipes_one_on_any_path_fails(self):
        self.generate(self.SOURCE)
        self.assert_all_confirm()
        self.run_service(self.wiping("False"), 0)
        for when in ("g['N'] == 2", "g['N'] == 3", "g['N'] not in (2, 3)"):
            self.run_service(self.wiping(when), 1)

    def test_only_fixtures_of_their_own_give_them_a_value(self):
        self.generate(self.SOURCE)
        for fixture in self.fixtures:
            given = fixture["given"]
            self.assertNotIn("ALWAYS", given)
            self.assertEqual((given["NOTE-TEXT"], given["FEE"]) != ("", "0.00"),
                             "-kept" in fixture["id"], fixture)

    def test_the_rest_of_a_field_that_is_partly_written_is_shown_kept(self):
        self.generate(program("", "01 LK PIC X(30).", "    MOVE 'ACCEPTED' TO LK(1:10) GOBACK."))
        self.run_service("{'LK': ('ACCEPTED  ' + g['LK'][10:]).rstrip()}", 0)
        self.run_service("{'LK': 'ACCEPTED'}", 1)

    def test_an_assumption_holds_for_them_too(self):
        self.generate(self.SOURCE, configuration='assume = ["FEE < 2"]')
        self.assertTrue(all(float(one["given"]["FEE"]) < 2 for one in self.fixtures))

    def test_a_search_after_an_edit_adds_none_again(self):
        self.generate(self.SOURCE)
        before = [fixture["id"] for fixture in self.fixtures]
        self.generate(self.SOURCE.replace("DATA DIVISION.", "DATA DIVISION. *> edited"))
        self.assertEqual([fixture["id"] for fixture in self.fixtures], before)

    def test_the_configuration_can_say_that_no_caller_relies_on_it(self):
        self.generate(self.SOURCE, configuration='inputs = { remove = ["NOTE-TEXT", "FEE"] }')
        self.assertEqual({key for one in self.fixtures for key in one["given"]}, {"N"})


class Pointers(InterfaceTest):
    WORKING = "01 G.\n   05 W PIC 9(5).\n   05 TAG PIC X VALUE 'T'.\n01 PP POINTER."

    def test_a_paragraphs_result_that_a_pointer_leads_to_is_no_scratch_item(self):
        self.write("P.cbl", program(self.WORKING, "01 LK.\n   05 N PIC 9.\n   05 R PIC X.", """
    SET PP TO ADDRESS OF G PERFORM A CALL 'X' USING PP GOBACK.
A.
    COMPUTE W = N * 2 IF W > 10 MOVE 'H' TO R END-IF."""))
        decision = self.summary("rules", "P.cbl", "--paragraph", "A")["decisions"][0]
        self.assertIn("W", decision["outputs"])

    def test_a_programs_result_that_it_returns_by_pointer_is_an_output(self):
        self.generate(program(self.WORKING, "01 LK.\n   05 N PIC 9.\n   05 LK-P POINTER.",
                              "    COMPUTE W = N * 2\n    SET LK-P TO ADDRESS OF G\n    GOBACK."))
        self.assertTrue(self.fixtures)
        for fixture in self.fixtures:
            self.assertEqual(fixture["expect"]["W"], 2 * fixture["given"]["N"])
        self.assert_all_confirm()


class Observing(InterfaceTest):
    def test_the_one_rule_of_a_program_that_only_calculates_is_observed(self):
        self.generate(program("", "01 LK.\n   05 N PIC 9.\n   05 A PIC 99.",
                              "    COMPUTE A = N * 2 GOBACK."))
        self.assertTrue(self.read_json("out/rules/P.rules.json")["rules"][0]["observed"])

    def test_all_of_a_record_that_is_returned_by_pointer_is_expected(self):
        self.generate(program("01 G.\n   05 A PIC 99.\n   05 UNIT-NAME PIC XXX VALUE 'EUR'.",
                              "01 LK.\n   05 N PIC 9.\n   05 LP POINTER.",
                              "    COMPUTE A = N * 2 SET LP TO ADDRESS OF G GOBACK."))
        self.assertEqual({one["expect"]["UNIT-NAME"] for one in self.fixtures}, {"EUR"})
        self.assert_all_confirm()

    def test_two_returned_pointers_that_can_change_places_have_no_fixture(self):
        self.generate(program("01 A PIC 99.\n01 B PIC 99.",
                              "01 LK.\n   05 N PIC 9.\n   05 LP POINTER.\n   05 LQ POINTER.", """
    COMPUTE A = N * 2 COMPUTE B = N * 3
    IF N > 4 SET LP TO ADDRESS OF A SET LQ TO ADDRESS OF B
    ELSE SET LP TO ADDRESS OF B SET LQ TO ADDRESS OF A END-IF
    GOBACK."""))
        self.assertEqual(self.fixtures, [])


class Assumptions(InterfaceTest):
    def test_invalid_digits_do_not_get_round_one(self):
        self.generate(program("01 FS PIC XX.\n01 W.\n   05 WA PIC 9(4).", "", """
    OPEN INPUT F READ F INTO W
    IF FS = '00' AND WA > 700 DISPLAY 'BIG' END-IF
    STOP RUN.""", """ENVIRONMENT DIVISION.
INPUT-OUTPUT SECTION.
FILE-CONTROL. SELECT F ASSIGN TO F FILE STATUS FS.
DATA DIVISION.
FILE SECTION.
FD F.
01 R PIC X(4)."""), configuration='assume = ["WA <= 600"]')
        self.assertTrue(self.fixtures)
        self.assertNotIn(["BIG"], [one["expect"]["$display"] for one in self.fixtures])

    def test_one_holds_for_each_record_that_is_read_into_an_item(self):
        self.generate(program("""01 EOF PIC X VALUE 'N'.
01 TOTAL PIC S9(9) VALUE 0.
01 ITEM.
   05 AMT PIC S9(7).
   05 KIND PIC X.""", "", """
    OPEN INPUT F
    PERFORM UNTIL EOF = 'Y'
      READ F INTO ITEM AT END MOVE 'Y' TO EOF NOT AT END
        IF AMT > 700 ADD AMT TO TOTAL END-IF
        IF AMT > 5000 DISPLAY 'LARGE' END-IF
      END-READ
    END-PERFORM
    CLOSE F DISPLAY TOTAL STOP RUN.""", """ENVIRONMENT DIVISION.
INPUT-OUTPUT SECTION.
FILE-CONTROL. SELECT F ASSIGN TO F.
DATA DIVISION.
FILE SECTION.
FD F.
01 R PIC X(8)."""), configuration='assume = ["AMT > 600 AND AMT < 900"]')
        amounts = [record["AMT"] for fixture in self.fixtures
                   for record in fixture["given"]["$files"]["F"]]
        self.assertTrue({700, 701} <= set(amounts), amounts)
        self.assertTrue(all(600 < amount < 900 for amount in amounts), amounts)
        rules = self.read_json("out/rules/P.rules.json")["rules"]
        large = next(rule for rule in rules if "LARGE" in str(rule["then"]))
        self.assertEqual(large["status"], "unreached")

    def test_one_on_a_copy_or_on_one_kind_of_record_leaves_the_other_records_free(self):
        for name in ("RT NOT = 'D' OR DAMT", "WAMT"):
            self.generate(program("01 FS PIC XX.\n01 WAMT PIC 9(4).", "", """
    OPEN INPUT F READ F
    IF FS = '00' AND RT = 'D' MOVE DAMT TO WAMT
      IF WAMT > 500 DISPLAY 'BIG' END-IF END-IF
    IF FS = '00' AND RT = 'H'
      IF HDATE > 20200101 DISPLAY 'NEW' END-IF END-IF
    CLOSE F STOP RUN.""", """ENVIRONMENT DIVISION.
INPUT-OUTPUT SECTION.
FILE-CONTROL. SELECT F ASSIGN TO F FILE STATUS FS.
DATA DIVISION.
FILE SECTION.
FD F.
01 D. 05 RT PIC X. 05 DAMT PIC 9(4). 05 DNOTE PIC X(4).
01 H. 05 HT PIC X. 05 HDATE PIC 9(8)."""), "--update", "--fresh",
                          configuration=f'assume = ["{name} <= 600"]')
            self.assertEqual(self.counts["unreached"], 0, name)
            firsts = [one["given"]["$files"]["F"][0] for one in self.fixtures
                      if one["expect"]["$display"] == ["BIG"]]
            self.assertTrue(firsts and all(record["DAMT"] <= 600 for record in firsts), firsts)

    def test_one_holds_between_a_row_and_an_input(self):
        self.generate(program("    EXEC SQL INCLUDE SQLCA END-EXEC.\n01 HV-BAL PIC S9(7) COMP-3.",
                              "01 LK.\n   05 CAP PIC 9(5).\n   05 ROOM PIC S9(8).", """
    MOVE 0 TO ROOM
    EXEC SQL SELECT BAL INTO :HV-BAL FROM ACCOUNT END-EXEC
    IF SQLCODE = 0 COMPUTE ROOM = CAP - HV-BAL END-IF
    GOBACK."""), configuration='assume = ["HV-BAL > 0", "HV-BAL <= CAP"]')
        pairs = [(given["$tables"]["ACCOUNT"][0]["BAL"], given["CAP"])
                 for given in (fixture["given"] for fixture in self.fixtures)
                 if len(given["$tables"]["ACCOUNT"]) == 1 and "$replies" not in given]

        self.assertTrue(pairs)
        self.assertTrue(all(0 < balance <= cap for balance, cap in pairs), pairs)
        self.assertEqual(self.counts["unreached"], 0)


class KeyOrder(InterfaceTest):
    def test_every_fixture_has_its_table_in_order(self):
        self.generate(program("", """01 LK.
   05 WANTED PIC X(3).
   05 FOUND PIC 999.
   05 ONE-ROW OCCURS 30 DESCENDING KEY K INDEXED BY IX.
      10 K PIC X(3).
      10 V PIC 999.""", """
    SEARCH ALL ONE-ROW AT END MOVE 0 TO FOUND
      WHEN K(IX) = WANTED MOVE V(IX) TO FOUND
    END-SEARCH
    GOBACK."""))
        self.assertEqual((self.counts["covered"], self.counts["rules"]), (2, 2))
        for fixture in self.fixtures:
            keys = [fixture["given"][f"K({row})"].ljust(3).encode("cp037") for row in range(1, 31)]
            self.assertEqual(keys, sorted(keys, reverse=True))


class SourceAndOptions(InterfaceTest):
    def answer(self, given):
        return json.loads(self.cobeq("eval", "P.cbl", input=json.dumps(given)).stdout)

    def test_a_tab_in_a_literal_is_one_character(self):
        self.generate(program("01 SEP PIC X(3) VALUE 'A\tB'.", "01 LK PIC X.",
                              "\tMOVE SEP(3:1) TO LK\n\tGOBACK."))
        self.assertEqual(self.fixtures[0]["expect"], {"LK": "B"})
        self.assert_all_confirm()

    def test_text_after_an_included_members_name_is_a_comment(self):
        self.write("PART.cpy", "           ADD 1 TO LK\n")
        source = program("", "01 LK PIC 9.", "    MOVE 0 TO LK\nINCLUDES\n    ADD 4 TO LK GOBACK.")
        self.generate(source.replace("       INCLUDES", "       ++INCLUDE PART  GOBACK IT'S OLD\n"
                                                        "-INC PART  STOP RUN"))
        self.assertEqual(self.fixtures[0]["expect"], {"LK": 6})
        self.assert_all_confirm()

    def test_a_main_program_goes_on_after_exit_program_under_gnucobol_too(self):
        self.generate(program("", "",
                              "A. DISPLAY 'ONE'. EXIT PROGRAM.\nB. DISPLAY 'TWO' STOP RUN."))
        self.assertEqual(self.fixtures[0]["expect"]["$display"], ["ONE", "TWO"])
        self.assert_all_confirm()

    def test_the_spelling_of_a_displayed_number_needs_no_mainframe(self):
        self.generate(program("", "01 LK PIC S999 COMP-3.", "    DISPLAY LK GOBACK."))
        self.assertTrue(all(one["platform"]["onlySpelling"] for one in self.fixtures))
        self.assert_all_confirm()

    def test_the_configuration_gives_options_and_a_cbl_line_overrides_them(self):
        source = program("", "01 LK PIC S999 COMP-3.", "    DISPLAY LK GOBACK.")
        self.generate(source, configuration='compiler_options = "dispsign(sep)"')
        self.assertEqual(self.answer({"LK": -111})["$display"], ["-111"])
        self.write("P.cbl", "       CBL DISPSIGN(COMPAT)\n" + source)
        self.assertEqual(self.answer({"LK": -111})["$display"], ["11J"])

    def test_a_later_option_takes_back_one_that_stops_runs(self):
        self.write("P.cbl", "       CBL LP(64),CURRENCY('f'),LP(32)\n"
                   + program("", "01 LK PIC fff9.", "    MOVE 12 TO LK GOBACK."))
        self.assertEqual(self.answer({}), {"LK": " f12"})

    def test_the_kit_compiles_a_paragraph_with_the_sources_options(self):
        self.write("P.cbl", "       CBL SSRANGE,NOZWB,LIST\n" + program(
            "", "01 LK PIC 9.", "    PERFORM A GOBACK.\nA.  IF LK > 1 MOVE 0 TO LK END-IF."))
        self.cobeq("generate", "P.cbl", "--paragraph", "A", "--out", "out")
        self.cobeq("export", "out", "--to", "zos", "-o", "kit")
        job = next(self.folder.glob("kit/**/SETUP.jcl")).read_text()
        step = job[job.index("//CQTARGET"):]
        self.assertIn("       CBL SSRANGE\n       CBL NOZWB\n", step)
        self.assertNotIn("NOSSRANGE", step)

    def test_an_option_that_is_not_modelled_is_the_reason_of_each_rule(self):
        self.generate("       CBL DATEPROC\n" + program(
            "", "01 LK PIC 9.", "    IF LK > 1 MOVE 0 TO LK END-IF GOBACK."))
        for rule in self.read_json("out/rules/P.rules.json")["rules"]:
            self.assertEqual(rule["status"], "unreached")
            self.assertIn("DATEPROC", rule["reason"])
