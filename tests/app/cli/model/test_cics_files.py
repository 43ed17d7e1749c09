"""CICS file commands on a fixture's records, by the CICS Application Programming Reference."""
from stored_data import StoredDataCase, cics

DATA = """01  REC.
    05  R-NOTE PIC X(3).
    05  R-KEY  PIC 9(2).
01  K PIC 9(2).
01  K-TEXT REDEFINES K PIC XX.
01  RC PIC S9(8) COMP.
01  SHOWN PIC 99.
"""
RECORDS = [{"R-NOTE": "A", "R-KEY": 10}, {"R-NOTE": "B", "R-KEY": 20}, {"R-NOTE": "C", "R-KEY": 30}]
FILE = {"$files": {"F": RECORDS}}
KEYS = 'keys = { F = "R-KEY" }'
NORMAL, NOTFND, DUPREC, INVREQ, ENDFILE = "00", "13", "14", "16", "20"


def command(text, key=None):
    """Shows the record that it has read, or else its RESP."""
    verb, _, options = text.partition(" ")
    return ("" if key is None else f"    MOVE {key} TO K-TEXT\n") + cics(
        f"{verb} FILE('F') {options} RESP(RC)") + "    MOVE RC TO SHOWN\n" + (
        "    IF RC = 0 DISPLAY REC ELSE DISPLAY SHOWN END-IF\n" if "INTO" in options
        else "    DISPLAY SHOWN\n")


class CicsFileTest(StoredDataCase):
    def assert_shows(self, *steps, **more):
        self.program("".join(step for step, _ in steps), DATA, KEYS)
        self.assert_answers((FILE, {"$display": [seen for _, seen in steps if seen], **more}))

    def test_reads(self):
        read = "READ INTO(REC) RIDFLD(K)"
        self.assert_shows((command(read, "'20'"), "B  20"), (command(read, "'21'"), NOTFND),
                          (command(read + " GTEQ", "'21'"), "C  30"),
                          (command(read + " GENERIC KEYLENGTH(1)", "'39'"), "C  30"),
                          (command(read + " GTEQ", "'31'"), NOTFND))

    def test_a_browse_that_turns_reads_its_last_record_again(self):
        forward, back = "READNEXT INTO(REC) RIDFLD(K)", "READPREV INTO(REC) RIDFLD(K)"
        self.assert_shows(
            (command(forward, "'00'"), INVREQ), (command("STARTBR RIDFLD(K)", "'11'"), NORMAL),
            (command(back), NOTFND), (command(forward), "B  20"), (command(forward), "C  30"),
            (command(back), "C  30"), (command(back), "B  20"), (command(forward, "'05'"), "A  10"),
            (command("RESETBR RIDFLD(K)", "HIGH-VALUES"), NORMAL), (command(back), "C  30"),
            (command(forward), "C  30"), (command(forward), ENDFILE), (command("ENDBR"), NORMAL),
            (command("ENDBR"), INVREQ))

    def test_a_generic_browse_cannot_turn(self):
        self.assert_shows((command("STARTBR RIDFLD(K) KEYLENGTH(1) GENERIC", "'20'"), NORMAL),
                          (command("READNEXT INTO(REC) RIDFLD(K)"), "B  20"),
                          (command("READPREV INTO(REC) RIDFLD(K)"), INVREQ))

    def test_changes_and_what_a_rollback_leaves(self):
        write, hold = "WRITE FROM(REC) RIDFLD(R-KEY)", "READ INTO(REC) RIDFLD(K) UPDATE"
        left = [{"R-NOTE": "N", "R-KEY": 15}, {"R-NOTE": "Z", "R-KEY": 20}, RECORDS[2]]
        self.assert_shows(
            ("    MOVE 'N  15' TO REC\n", ""), (command(write), NORMAL), (command(write), DUPREC),
            (command("REWRITE FROM(REC)"), INVREQ), (command(hold, "'20'"), "B  20"),
            ("    MOVE 'Z' TO R-NOTE\n", ""), (command("REWRITE FROM(REC)"), NORMAL),
            (command("DELETE RIDFLD(K)", "'10'"), NORMAL), (cics("SYNCPOINT"), ""),
            (command(hold, "'30'"), "C  30"), (command("DELETE"), NORMAL),
            (cics("SYNCPOINT ROLLBACK"), ""), **{"$files": {"F": left}, "$calls": None})

    def test_definitions_place_the_key_and_say_what_is_recoverable(self):
        self.write("F.jcl", "  DEFINE CLUSTER (NAME(A.B.KSDS) -\n    KEYS(2 3) INDEXED)\n")
        self.write("F.csd", " DEFINE FILE(F) GROUP(G)\n DSNAME(A.B.KSDS) RECOVERY(NONE)\n")
        self.program(command("READ INTO(REC) RIDFLD(K) UPDATE", "'20'") + command("DELETE") +
                     cics("ABEND ABCODE('STOP')"), DATA, 'definitions = ["F.jcl", "F.csd"]')
        self.assert_answers((FILE, {"$abend": "STOP", "$files": {"F": RECORDS[::2]}}))

    def test_fixtures_have_records_that_must_stay(self):
        self.program(command("READ INTO(REC) RIDFLD(K) UPDATE", "'20'") +
                     "    IF RC = 0 AND R-NOTE = 'OLD'\n" + command("DELETE") + "    END-IF\n",
                     DATA, KEYS)
        changes = [[[record["R-KEY"] for record in one[side]["$files"]["F"]]
                    for side in ("given", "expect")] for one in self.generate()]
        self.assertIn([[19, 20, 21], [19, 21]], changes)
        self.assertEqual(self.counts["covered"], self.counts["rules"])
