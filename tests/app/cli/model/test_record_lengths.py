"""Records whose length varies: the search tries lengths, and GnuCOBOL confirms what it can."""
import unittest

from support import CobeqTest

PROGRAM = """\
       IDENTIFICATION DIVISION.
       PROGRAM-ID. FEEDS.
       ENVIRONMENT DIVISION.
       INPUT-OUTPUT SECTION.
       FILE-CONTROL.
           SELECT FEED ASSIGN TO FEED FILE STATUS FS
               {organization}.
       DATA DIVISION.
       FILE SECTION.
       FD  FEED {clause}.
       01  SHORT-ONE.
           05  FEED-ID PIC X(4).
           05  FILLER PIC X(16).
       01  LONG-ONE PIC X(50).
       WORKING-STORAGE SECTION.
       01  FS PIC XX.
       01  LEN PIC 9(4) COMP VALUE 0.
       PROCEDURE DIVISION.
           OPEN INPUT FEED
           READ FEED
           IF {condition} DISPLAY 'FOUND' ELSE DISPLAY FS END-IF
           CLOSE FEED
           GOBACK.
"""
SEQUENTIAL = "ORGANIZATION SEQUENTIAL"
INDEXED = "ORGANIZATION INDEXED RECORD KEY FEED-ID"


class RecordLengths(CobeqTest):
    def found(self, clause, condition, organization=SEQUENTIAL, dialect="ibm"):
        """The length of the first record in each fixture for which the condition holds."""
        self.write("FEEDS.cbl", PROGRAM.format(**locals()))
        self.cobeq("generate", "FEEDS.cbl", "--dialect", dialect)
        confirmed = self.summary("confirm", "fixtures/FEEDS.fixtures.json")
        self.assertEqual(confirmed["failed"], 0)
        self.assertGreater(confirmed["passed"], 0)
        records = [fixture["given"]["$files"]["FEED"][0]
                   for fixture in self.read_json("fixtures/FEEDS.fixtures.json")["fixtures"]
                   if fixture["expect"].get("$display") == ["FOUND"]]
        self.assertTrue(records)
        return [len(record) if isinstance(record, str) else record["$length"] for record in records]

    def test_a_record_that_fits_no_entry_gives_04(self):
        for length in self.found("RECORD VARYING 10 TO 80", "FS = '04'"):
            self.assertNotIn(length, range(20, 51))

    def test_an_indexed_file_gives_04_too(self):
        for length in self.found("RECORD VARYING 10 TO 50", "FS = '04'", INDEXED):
            self.assertIn(length, range(10, 20))

    def test_04_needs_a_record_below_the_clause_if_the_entries_span_it(self):
        for length in self.found("RECORDING MODE V", "FS = '04'"):
            self.assertLess(length, 20)

    def test_a_test_of_the_length_is_reached(self):
        lengths = self.found("RECORD VARYING 10 TO 80 DEPENDING ON LEN", "LEN = 33",
                             dialect="gnucobol")
        self.assertEqual(set(lengths), {33})


if __name__ == "__main__":
    unittest.main()
