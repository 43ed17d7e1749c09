"""Whether a program is taken for a main program, and what rests on that."""
from model.test_interface import InterfaceTest, program

FILES = """ENVIRONMENT DIVISION.
INPUT-OUTPUT SECTION.
FILE-CONTROL. SELECT F ASSIGN TO F FILE STATUS FS.
DATA DIVISION.
FILE SECTION.
FD F.
01 R PIC X."""
STATE = "01 FS PIC XX.\n01 CALLS PIC 9 VALUE 0.\n01 OPENED PIC X VALUE 'N'."
COUNT = "    ADD 1 TO CALLS IF CALLS > 2 DISPLAY 'THIRD' END-IF\n"
WHOLE_JOB = program(STATE, "", COUNT + """    OPEN INPUT F
    PERFORM UNTIL FS NOT = '00' READ F END-PERFORM
    CLOSE F GOBACK.""", FILES)
FATAL = """A. IF N > 5 GO TO FATAL END-IF DISPLAY 'FINE'.
   EXIT PROGRAM.
FATAL. DISPLAY 'BAD' STOP RUN."""


class MainPrograms(InterfaceTest):
    def third_call(self, source, configuration=None):
        self.generate(source, "--update", "--fresh", configuration=configuration)
        self.inventory = self.read_json("out/rules/P.rules.json")
        return next(rule["status"] for rule in self.inventory["rules"] if "THIRD" in str(rule))

    def has_finding(self):
        return "main program" in [one["kind"] for one in self.inventory["findings"]]

    def test_a_routine_whose_parameter_starts_with_a_halfword_returns_at_exit_program(self):
        self.generate(program("", "01 LK.\n   05 N PIC S9(4) COMP.\n   05 T PIC X(9).", FATAL))
        for fixture in self.fixtures:
            self.assertEqual(fixture["expect"]["$display"],
                             ["BAD" if fixture["given"]["N"] > 5 else "FINE"])
        self.assert_all_confirm()

    def test_in_doubt_the_fixture_names_the_guess_and_the_configuration_settles_it(self):
        source = program("01 N PIC 9 VALUE 1.", "", FATAL.replace("FATAL. ", "A-X. EXIT.\nFATAL. "))
        self.generate(source)
        self.assertEqual(self.fixtures[0]["expect"]["$display"], ["FINE"])
        self.assertIn("runs_as", self.fixtures[0]["restsOn"][0])
        for word, lines in (("subprogram", ["FINE"]), ("main", ["FINE", "BAD"])):
            self.generate(source, "--update", configuration=f'runs_as = "{word}"')
            self.assertEqual(self.fixtures[0]["expect"]["$display"], lines)
            self.assert_all_confirm()

    def test_a_routine_that_reads_a_record_at_a_time_gets_no_proof_for_its_first_call(self):
        routine = program(STATE, "", COUNT + """    IF OPENED = 'N' OPEN INPUT F END-IF
    MOVE 'Y' TO OPENED READ F GOBACK.""", FILES)
        self.assertNotEqual(self.third_call(routine), "unreachable")

    def test_a_called_cics_routine_gets_none_either(self):
        routine = program(STATE, "01 DFHCOMMAREA PIC X.",
                          COUNT + "    EXEC CICS SYNCPOINT END-EXEC GOBACK.")
        self.assertNotEqual(self.third_call(routine.replace(" LK.", " DFHEIBLK DFHCOMMAREA.")),
                            "unreachable")

    def test_the_proof_of_a_whole_job_says_what_it_rests_on(self):
        self.assertEqual(self.third_call(WHOLE_JOB), "unreachable")
        self.assertTrue(self.has_finding())
        self.assertEqual(self.third_call(WHOLE_JOB, 'runs_as = "main"'), "unreachable")
        self.assertFalse(self.has_finding())
        self.assertEqual(self.third_call(WHOLE_JOB, 'runs_as = "subprogram"'), "covered")
