"""Storage that a service or a caller reaches by its address. Expected values are by arithmetic."""
import json

from confirm.test_confirm_effects import source
from model.test_interface import InterfaceTest, program
from model.test_replies import MQ, SQLCA, ReplyCase, whens

RECORDS = """01  G.
    05 W PIC 9(5) VALUE 7.
    05 TAG PIC X VALUE 'T'.
01  YES PIC X(8) VALUE 'APPROVED'.
01  NAY PIC X(8) VALUE 'DECLINED'.
01  PP POINTER.
01  BLK.
    05 FN PIC X VALUE 'P'.
    05 BP POINTER OCCURS 2.
01  T. 05 CELL PIC X OCCURS 3.
01  I PIC 9 VALUE 2.
"""


class SentPointers(ReplyCase):
    def assert_calls(self, procedure, *calls):
        self.assert_answers(source(procedure + "\nGOBACK.", data=RECORDS),
                            ({}, {"$calls": list(calls)}))

    def test_each_call_has_the_record_as_it_was_then(self):
        self.assert_calls("""CALL 'X' USING BY VALUE ADDRESS OF G
ADD 1 TO W SET PP TO ADDRESS OF G CALL 'X' USING PP
INITIALIZE G""", {"call": "CALL X", "arg1->G": {"W": 7, "TAG": "T"}},
                          {"call": "CALL X", "arg1->G": {"W": 8, "TAG": "T"}})

    def test_only_what_the_pointer_leads_to_is_sent(self):
        self.assert_calls("""SET PP TO ADDRESS OF YES CALL 'X' USING PP
SET PP TO ADDRESS OF NAY CALL 'X' USING PP
SET PP TO NULL CALL 'X' USING PP""", {"call": "CALL X", "arg1->YES": "APPROVED"},
                          {"call": "CALL X", "arg1->NAY": "DECLINED"}, {"call": "CALL X"})

    def test_a_pointer_is_followed_through_a_copy_a_block_and_a_chain(self):
        block = "SET PP TO ADDRESS OF NAY SET BP(2) TO PP\n"
        self.assert_calls(block + "EXEC CICS LINK PROGRAM('X') COMMAREA(BLK) END-EXEC",
                          {"call": "CICS LINK X", "COMMAREA": {"FN": "P"},
                           "COMMAREA->BP(2)->NAY": "DECLINED"})
        self.assert_calls(block + "CALL 'X' USING BY VALUE ADDRESS OF BLK",
                          {"call": "CALL X", "arg1->BLK": {"FN": "P"},
                           "arg1->BLK->BP(2)->NAY": "DECLINED"})

    def test_a_pointer_to_a_computed_place_stops_the_run(self):
        self.write("SAMPLE.cbl", source("SET PP TO ADDRESS OF CELL(I) CALL 'X' USING PP GOBACK.",
                                        data=RECORDS))
        stopped = self.cobeq("eval", "SAMPLE.cbl", input="{}", status=2)
        self.assertIn("sending a pointer to a computed place", stopped.stderr)


class ReturnedPointers(InterfaceTest):
    def test_a_choice_that_no_output_shows_stops_the_run(self):
        self.write("P.cbl", program(RECORDS, "01 LK.\n   05 N PIC 9.\n   05 LP POINTER.", """
    IF N > 5 SET LP TO ADDRESS OF YES END-IF ADD 1 TO N GOBACK."""))
        self.assertEqual(json.loads(self.cobeq("eval", "P.cbl", input='{"N": 5}').stdout), {"N": 6})
        stopped = self.cobeq("eval", "P.cbl", input='{"N": 6}', status=2)
        self.assertIn("returning a pointer to a constant", stopped.stderr)


class Areas(ReplyCase):
    DATA = MQ + "01  REC. 05 HDR PIC X(4). 05 FLAG PIC X VALUE 'N'.\n01  LN PIC S9(4) COMP.\n"

    def test_no_proof_counts_on_the_fields_behind_an_area_that_a_length_can_pass(self):
        read = "EXEC CICS READQ TS QUEUE('Q') INTO(HDR)\n LENGTH({}) END-EXEC\n"
        for request, proved in (("MOVE 5 TO LN " + read.format("LN"), 0),
                                ("MOVE 'N' TO FLAG MOVE 5 TO LN\n" + read.format("LN"), 0),
                                ("MOVE 5 TO BL\nCALL 'MQGET' USING HC HC MD GMO BL HDR DL CC RS\n",
                                 0), (read.format("3"), 1)):
            with self.subTest(request):
                self.write("SAMPLE.cbl", source(request + whens("FLAG = 'Y'") + "GOBACK.",
                                                data=self.DATA))
                counts = self.summary("generate", "SAMPLE.cbl", "--out", "out", "--update",
                                      "--fresh")
                self.assertEqual(counts["unreachable"], proved, counts)

    def test_a_message_that_is_longer_than_its_buffer_stops_the_run(self):
        self.write("SAMPLE.cbl", source(
            "MOVE 5 TO BL\nCALL 'MQPUT' USING HC HC MD PMO BL HDR CC RS GOBACK.", data=self.DATA))
        stopped = self.cobeq("eval", "SAMPLE.cbl", input="{}", status=2)
        self.assertIn("BufferLength that reaches past HDR", stopped.stderr)

    def test_an_area_with_one_number_gets_its_bytes(self):
        text = "MOVE 0 TO BAL CALL 'X' USING W\n" + whens("BAL = 5") + "GOBACK."
        for data in ("01  W. 05 BAL PIC 9(4).", "01  W. 05 BAL PIC S9(5) COMP-3.",
                     "01  W. 05 BAL PIC S9(4) COMP.",
                     "01  W PIC XXX.\n01  BAL REDEFINES W PIC S9(5) COMP-3."):
            with self.subTest(data):
                self.assert_shows(source(text, data=data), "CALL X", ({"arg1": 5}, ["0"]))
        self.assert_shows(source(text.replace("USING W", "USING W(1:3)"),
                                 data="01  W. 05 BAL PIC 999. 05 PP POINTER."),
                          "CALL X", ({"arg1": 5}, ["0"]))

    def test_a_copy_of_a_number_that_db2_left_undefined_is_not_expected(self):
        self.write("SAMPLE.cbl", program(
            SQLCA + "01 A PIC S9(5) COMP-3.", "01 LK.\n   05 OA PIC S9(5).\n   05 OB PIC ZZ9.", """
    MOVE 3 TO A
    EXEC SQL SELECT RATE INTO :A FROM T END-EXEC
    MOVE A TO OA OB GOBACK."""))
        for status, values in ((100, [3, "  3"]), (-811, [None, None])):
            answer = self.answer({"$replies": {"SQL SELECT T": [{"status": status}]}})
            self.assertEqual([answer.get("OA"), answer.get("OB")], values)
