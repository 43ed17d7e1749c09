"""What replies put into a program, by IBM's manuals: in the model, in the stubs of `confirm`, and
in the fixtures that `generate` finds."""
import json

from confirm.test_confirm import SUITE, ConfirmCase, fixture
from confirm.test_confirm_effects import source

SQLCA = "EXEC SQL INCLUDE SQLCA END-EXEC.\n"
MQ = """01  HC PIC S9(9) COMP VALUE 0.
01  CC PIC S9(9) COMP.
01  RS PIC S9(9) COMP.
01  BL PIC S9(9) COMP VALUE 4.
01  DL PIC S9(9) COMP.
01  SHOWN PIC 9(5).
01  BUF PIC X(6) VALUE ALL '.'.
01  MD. COPY CMQMDV.
01  GMO. COPY CMQGMOV.
01  PMO. COPY CMQPMOV.
"""
MQGET = "CALL 'MQGET' USING HC HC MD GMO BL BUF DL CC RS\n"


class ReplyCase(ConfirmCase):
    def answer(self, given, *flags):
        return json.loads(self.cobeq("eval", "SAMPLE.cbl", *flags, input=json.dumps(given)).stdout)

    def assert_answers(self, text, *cases):
        """Each case is a `given` and some keys of its answer, which the stubs must give too."""
        self.write("SAMPLE.cbl", text)
        fixtures = []
        for given, wanted in cases:
            for dialect in ("ibm", "gnucobol"):
                answer = self.answer(given, "--dialect", dialect)
                self.assertEqual({key: answer.get(key) for key in wanted}, wanted, given)
            fixtures.append(fixture(given, answer))
        self.assert_statuses(self.confirm(text, *fixtures), *["passed"] * len(cases))

    def assert_shows(self, text, name, *cases):
        """Each case is the one reply to a request, and the displayed lines or the abend."""
        self.assert_answers(text, *[
            ({"$replies": {name: [reply]}},
             {"$abend": seen} if isinstance(seen, str) else {"$display": seen})
            for reply, seen in cases])

    def generate(self, text):
        self.write("SAMPLE.cbl", text)
        self.counts = self.summary("generate", "SAMPLE.cbl", "--out", "out", "--jobs", "1")
        self.assertEqual(self.summary("confirm", "out")["failed"], 0)
        return self.read_json(SUITE)["fixtures"]

    def assert_all_confirmed(self, text):
        """Each rule is fired by a fixture that GnuCOBOL confirms. Gives all the replies."""
        fixtures = self.generate(text)
        fired = {rule for one in fixtures if not one.get("restsOn") and not one.get("platform")
                 for rule in one["fires"]}
        self.assertEqual(len(fired), self.counts["rules"], self.counts)
        return [reply for one in fixtures for replies in one["given"].get("$replies", {}).values()
                for reply in replies]


def whens(*conditions):
    return "".join(f"IF {one}\n  DISPLAY '{at}' END-IF\n" for at, one in enumerate(conditions))


class SqlTest(ReplyCase):
    """ibm.com/docs/en/SSEPEK_12.0.0/sqlref/src/tpc/db2z_descriptionofsqlcafields.html, and for the
    assignment of values ibm.com/support/knowledgecenter/ssw_ibm_i_73/db2/rbafzhselin.htm"""
    DATA = SQLCA + """01  A PIC X(3) VALUE 'a'.
01  B PIC X(3) VALUE 'b'.
01  D PIC X(3) VALUE 'd'.
01  IND PIC S9(4) COMP VALUE 0.
01  N PIC 9(5).
01  V. 49 V-SIZE PIC S9(4) COMP VALUE 1. 49 V-TEXT PIC X(4)
    VALUE 'v'.
"""
    SELECT = "EXEC SQL SELECT A, B, D INTO :A :IND, :B, :D FROM T END-EXEC\n"

    # A function of the user's own is not modelled, so that the statement takes replies.
    ASKED = SELECT.replace(" END-EXEC", "\n    WHERE OWN(A) = 1 END-EXEC")

    def test_each_statement_resets_the_sqlca(self):
        self.assert_shows(
            source("MOVE 'W' TO SQLWARN0 SQLWARN6 MOVE 9 TO SQLERRML\nMOVE 'OLD' TO SQLERRMC\n"
                   "EXEC SQL UPDATE T SET A = :A END-EXEC\nMOVE SQLERRML TO N\n"
                   "DISPLAY SQLWARN0 SQLWARN6 N SQLERRMC(1:3) SQLSTATE\n"
                   "MOVE SQLERRD(3) TO N DISPLAY N.", self.DATA), "SQL UPDATE T",
            ({}, ["  00000   00000", "00001"]),
            ({"SQLWARN6": "W", "SQLERRD(3)": 12}, ["WW00000   01506", "00012"]),
            ({"status": -803, "SQLERRML": 2, "SQLERRMC": "IX"}, ["  00002IX 23505", "00000"]))

    def test_a_text_that_is_cut_gives_a_warning_and_its_length(self):
        self.assert_shows(
            source("EXEC SQL WHENEVER SQLWARNING GO TO WARNED END-EXEC\n" + self.SELECT +
                   "DISPLAY A GOBACK.\nWARNED.\nMOVE IND TO N\n"
                   "DISPLAY A SQLWARN1 SQLSTATE N.", self.DATA), "SQL SELECT T",
            ({"A": "ABCDE"}, ["ABCW0100400005"]), ({"A": "ABC"}, ["ABC"]))

    def test_a_null_without_an_indicator_leaves_the_values_before_it_assigned(self):
        self.assert_shows(source(self.SELECT + "DISPLAY A B D.", self.DATA), "SQL SELECT T",
                          ({"status": -305, "A": "X", "B": "Y"}, ["X  Y  d"]),
                          ({"status": -305, "A": "X", "B": None, "D": "Z"}, ["X  b  d"]),
                          ({"status": -904, "A": "X"}, ["a  b  d"]))

    def test_a_varchar_has_the_length_of_its_value(self):
        show = "MOVE V-SIZE TO N DISPLAY N V-TEXT(1:V-SIZE)."
        self.assert_shows(source("EXEC SQL SELECT V INTO :V FROM T END-EXEC\n" + show, self.DATA),
                          "SQL SELECT T", ({"V": "AB "}, ["00003AB"]),
                          ({"V": "ABCDEF"}, ["00004ABCD"]))
        self.assert_shows(source("EXEC SQL CALL P (:V) END-EXEC\n" + show, self.DATA),
                          "SQL CALL P", ({"arg1": "ABC"}, ["00003ABC"]))

    def test_rules_on_the_sqlca_are_covered(self):
        replies = self.assert_all_confirmed(source(
            self.ASKED + whens("SQLWARN0 = 'W'", "SQLWARN2 = 'W'", "IND > 0", "SQLERRML > 9",
                               "SQLERRMC(1:2) = 'IX'") +
            "EXEC SQL DELETE FROM U WHERE OWN(A) = :A END-EXEC\n" +
            whens("SQLERRD(3) > 100", "SQLERRD(5) = 7") +
            "EXEC SQL SELECT N INTO :IND FROM V END-EXEC\n" + whens("IND > 9999") + "GOBACK.",
            self.DATA))
        for reply in replies:
            self.assertFalse(reply["status"] in (0, 100) and "SQLERRML" in reply, reply)
            self.assertEqual(len(reply.get("A") or "") > 3, "SQLWARN1" in reply, reply)

    def test_a_program_that_reads_only_the_code_gets_nothing_else(self):
        replies = self.assert_all_confirmed(source(
            "INITIALIZE SQLCA\n" + self.ASKED +
            "IF SQLCODE < 0 CALL 'DSNTIAR' USING SQLCA END-IF GOBACK.", self.DATA))
        self.assertEqual({key for reply in replies for key in reply} - {"arg1"},
                         {"status", "A", "B", "D"})

    def test_what_depends_on_one_of_several_rows_rests_on_a_working_rule(self):
        fixtures = self.generate(source(
            self.SELECT + "IF SQLCODE = -811 DISPLAY B END-IF GOBACK.", self.DATA))
        shown = [one for one in fixtures if one["expect"]["$display"]]
        self.assertTrue(shown and all(one.get("restsOn") for one in shown), shown)

    def test_a_return_code_that_a_statement_may_replace_rests_on_a_working_rule(self):
        """ibm.com/docs/en/cobol-zos/6.3?topic=statements-determining-success-sql"""
        fixtures = self.generate(source(
            "MOVE 4 TO RETURN-CODE\nEXEC SQL COMMIT END-EXEC\n"
            "IF SQLCODE < 0 MOVE 8 TO RETURN-CODE END-IF GOBACK.", SQLCA))
        self.assertEqual({(one["expect"]["$returnCode"], "RETURN-CODE" in str(one.get("restsOn")))
                          for one in fixtures}, {(4, True), (8, False)})


class CicsLengthTest(ReplyCase):
    """ibm.com/support/knowledgecenter/SSGMCP_5.4.0/reference/commands-api/dfhp4_readqts.html"""
    DATA = """01  BUF PIC X(6) VALUE ALL '.'.
01  LEN PIC S9(4) COMP VALUE 4.
01  FULL PIC S9(8) COMP VALUE 4.
01  RSP PIC S9(8) COMP.
01  N PIC 9(5).
01  R PIC 99 VALUE 0.
"""

    def command(self, text, length="LEN"):
        return source(f"EXEC CICS {text}\n  INTO(BUF) RESP(RSP) END-EXEC\n"
                      f"MOVE {length} TO N MOVE RSP TO R DISPLAY BUF N ' ' R.", self.DATA)

    def test_longer_data_is_cut_and_its_length_is_told(self):
        for text, name, key in (
                ("READQ TS QUEUE('Q') LENGTH(LEN)", "CICS READQ TS Q", "LEN"),
                ("READNEXT FILE('F') RIDFLD(R) LENGTH(LEN)", "CICS READNEXT F", "LEN"),
                ("GET CONTAINER('C') FLENGTH(FULL)", "CICS GET CONTAINER C", "FULL")):
            self.assert_shows(
                self.command(text, key), name,
                ({"INTO": "ABC"}, ["ABC...00003 00"]),
                ({"INTO": "ABCDEFGH"}, ["ABCD..00008 22"]),
                ({"status": "LENGERR", "INTO": "ABCD", "LENGTH": 32000}, ["ABCD..32000 22"]))

    def test_without_a_length_the_area_is_the_limit(self):
        self.assert_shows(source("EXEC CICS RETRIEVE INTO(BUF) END-EXEC DISPLAY BUF.", self.DATA),
                          "CICS RETRIEVE", ({"INTO": "ABCDEF"}, ["ABCDEF"]),
                          ({"INTO": "ABCDEFG"}, "AEIV"))

    def test_maxlength_limits_a_receive_and_notruncate_raises_nothing(self):
        self.assert_shows(self.command("RECEIVE LENGTH(LEN) MAXLENGTH(5)"), "CICS RECEIVE",
                          ({"INTO": "ABCDE"}, ["ABCDE.00005 00"]),
                          ({"INTO": "ABCDEF"}, ["ABCDE.00006 22"]))
        self.assert_shows(self.command("RECEIVE LENGTH(LEN) NOTRUNCATE"), "CICS RECEIVE",
                          ({"INTO": "ABCDEF"}, ["ABCD..00004 00"]))

    def test_generated_replies_fit_their_status(self):
        replies = self.assert_all_confirmed(source(
            "EXEC CICS READQ TD QUEUE('Q') INTO(BUF) LENGTH(LEN)\n  RESP(RSP) END-EXEC\n" +
            whens("RSP = DFHRESP(LENGERR)", "LEN = 2", "LEN > 12000", "BUF(1:1) = 'X'") +
            "GOBACK.", self.DATA))
        for reply in replies:
            if reply["status"] in ("NORMAL", "LENGERR"):
                length = reply.get("LENGTH", len(reply["INTO"]))
                self.assertEqual(length > 4, reply["status"] == "LENGERR", reply)


class EibTest(ReplyCase):
    """ibm.com/support/knowledgecenter/SSGMCP_5.5.0/reference/commands-api/dfhp4_eibfields.html"""
    DATA = """COPY DFHAID.
01  BUF PIC X(6) VALUE SPACES.
01  N PIC 9(7) VALUE 0.
01  H PIC S9(4) COMP.
"""
    RECEIVE = "EXEC CICS RECEIVE INTO(BUF) NOHANDLE END-EXEC\n"

    def test_a_receive_brings_a_key_and_a_cursor(self):
        self.assert_answers(
            source("EXEC CICS HANDLE AID PF5(FIFTH) END-EXEC\n"
                   "EXEC CICS RECEIVE INTO(BUF) END-EXEC\nMOVE EIBCPOSN TO N DISPLAY EIBAID N.\n"
                   "FIFTH.\nDISPLAY 'END'.", self.DATA),
            *[({"EIBAID": "'", "EIBCPOSN": 1, "$replies": {"CICS RECEIVE": [reply]}},
               {"$display": lines})
              for reply, lines in (({}, ["'0000001", "END"]), ({"EIBAID": "5"}, ["END"]),
                                   ({"EIBAID": "3", "EIBCPOSN": 81}, ["30000081", "END"]))])

    def test_rules_on_the_eib_are_covered(self):
        self.assert_all_confirmed(source(
            "IF EIBAID NOT = DFHENTER OR EIBCPOSN NOT = 0 GOBACK END-IF\n"
            "EXEC CICS SEND TEXT FROM(BUF) END-EXEC\n" + self.RECEIVE +
            whens("EIBAID = DFHPF12", "EIBCPOSN = 500") +
            "EXEC CICS READ FILE('F') INTO(BUF) RIDFLD(N) NOHANDLE END-EXEC\n"
            "IF EIBRESP = DFHRESP(INVREQ) AND EIBRESP2 = 42 GOBACK END-IF\n" +
            whens("EIBRCODE = LOW-VALUES AND EIBFN = X'0602' AND EIBDS = 'F'") + "GOBACK.",
            self.DATA))

    def test_the_first_receive_of_a_pseudo_conversation_gets_the_key_that_began_it(self):
        replies = self.assert_all_confirmed(source(
            self.RECEIVE + whens("EIBAID = DFHPF3") +
            "EXEC CICS RETURN TRANSID('NEXT') END-EXEC.", self.DATA))
        self.assertNotIn("EIBAID", {key for reply in replies for key in reply})

    def test_asktime_brings_the_date_and_time_up_to_date(self):
        self.assert_answers(
            source("EXEC CICS ASKTIME END-EXEC\nMOVE EIBDATE TO N DISPLAY N\n"
                   "MOVE EIBTIME TO N DISPLAY N.", self.DATA),
            ({"$clock": "2024-02-29T23:59:58.12"}, {"$display": ["0124060", "0235958"]}))

    def test_a_halfword_holds_more_than_its_picture(self):
        text = source("EXEC CICS WRITEQ TS QUEUE('Q') FROM(BUF) NUMITEMS(H) END-EXEC\n"
                      "MOVE H TO N DISPLAY N MOVE EIBCALEN TO N DISPLAY N\n" +
                      whens("H > 20000", "EIBCALEN > 20000") + "GOBACK.", self.DATA)
        self.assert_answers(
            text, ({"EIBCALEN": 32000, "$replies": {"CICS WRITEQ TS Q": [{"NUMITEMS": 32767}]}},
                   {"$display": ["0032767", "0032000", "0", "1"]}))
        (self.folder / SUITE).unlink()
        self.assert_all_confirmed(text)

    def test_a_full_temporary_queue_is_no_abend_but_a_full_transient_one_is(self):
        """ibm.com/support/knowledgecenter/SSGMCP_5.4.0/reference/commands-api/dfhp4_writeqts.html
        """
        for kind, seen in (("TS", ["ON"]), ("TD", "AEIR")):
            self.assert_shows(
                source(f"EXEC CICS WRITEQ {kind} QUEUE('Q') FROM(BUF) END-EXEC\nDISPLAY 'ON'.",
                       self.DATA), f"CICS WRITEQ {kind} Q", ({"status": "NOSPACE"}, seen))

    def test_language_environment_gives_cics_the_digits_of_its_abend_code(self):
        """ibm.com/support/knowledgecenter/SSLTBW_2.2.0/com.ibm.zos.v2r2.ceea300/cee3abd.htm"""
        self.assert_answers(
            source("EXEC CICS SUSPEND END-EXEC CALL 'CEE3ABD' USING WHY WHY.",
                   "01  WHY PIC S9(9) COMP VALUE 1001."), ({}, {"$abend": "1001"}))


class MqTest(ReplyCase):
    """ibm.com/docs/SSFKSJ_9.3.0/refdev/q101830_.html"""

    def test_a_long_message_fills_the_buffer_and_tells_its_length(self):
        show = "MOVE DL TO SHOWN DISPLAY BUF SHOWN\nMOVE RS TO SHOWN DISPLAY SHOWN."
        self.assert_shows(
            source(MQGET + show, MQ), "MQGET", ({"Buffer": "AB"}, ["AB....00002", "00000"]),
            ({"Buffer": "ABCDEFGH"}, ["ABCD..00008", "02080"]),
            ({"status": 2080, "Buffer": "ABCD", "DataLength": 900}, ["ABCD..00900", "02080"]))
        self.assert_shows(source("MOVE 64 TO MQGMO-OPTIONS\n" + MQGET + show, MQ), "MQGET",
                          ({"Buffer": "ABCDE"}, ["ABCD..00005", "02079"]))

    def test_rules_on_the_structures_are_covered(self):
        replies = self.assert_all_confirmed(source(
            "MOVE 'MINE' TO MQMD-CORRELID\n" + MQGET + "IF CC = 2 GOBACK END-IF\n" +
            whens("DL > BL", "MQGMO-RESOLVEDQNAME = 'Q'", "MQMD-BACKOUTCOUNT > 3") +
            "DISPLAY MQMD-CORRELID\nCALL 'MQPUT' USING HC HC MD PMO BL BUF CC RS\n" +
            whens("CC = 0 AND MQPMO-RESOLVEDQNAME = 'R'") + "GOBACK.", MQ))
        self.assertNotIn(2079, [reply["status"] for reply in replies])
        self.assertEqual({reply["MsgDesc"]["MQMD-CORRELID"] for reply in replies
                          if "Buffer" in reply}, {"MINE"})

    def test_a_field_that_a_reply_leaves_out_is_not_expected_as_it_was(self):
        self.write("SAMPLE.cbl", source(MQGET + MQGET + "GOBACK.", MQ))
        first, second = self.answer({"$replies": {"MQGET": [{"Buffer": "A"}]}})["$calls"]
        self.assertEqual(first["GetMsgOpts"].keys() - second["GetMsgOpts"].keys(),
                         {"MQGMO-RESOLVEDQNAME"})


class ImsTest(ReplyCase):
    """ibm.com/docs/en/ims/15.1.0?topic=db-specifying-pcb-mask"""

    def test_a_pcb_that_an_aib_names_is_not_proved_to_stay_as_it_was(self):
        self.generate(source(
            "MOVE SPACES TO STATUS-1 CALL 'AIBTDLI' USING 'GU  ' AIB SPARE\n" +
            whens("STATUS-1 = 'GE'") + "GOBACK.",
            "01  AIB. 05 PIC X(64). 05 ANSWER PIC 9(9) COMP.\nLINKAGE SECTION.\n"
            "01  PCB-1. 05 PIC X(10). 05 STATUS-1 PIC XX.", using="USING PCB-1"))
        self.assertEqual(self.counts["unreachable"], 0)

    def test_rules_on_the_pcb_are_covered_after_any_status(self):
        self.assert_all_confirmed(source(
            "MOVE SPACES TO SEGMENT-NAME LEVEL-NO FEEDBACK\n"
            "CALL 'CBLTDLI' USING 'GU  ' PCB-1 BUF\n" +
            whens("STATUS-1 = 'GE' AND LEVEL-NO = '01'", "SECOND-KEY = 'K2'") +
            "CALL 'CBLTDLI' USING 'ISRT' PCB-1 BUF\n" + whens("SEGMENT-NAME = 'ROOT'") + "GOBACK.",
            """01  BUF PIC X(4) VALUE SPACES.
01  PCB-1.
    05  PIC X(8).
    05  LEVEL-NO PIC XX.
    05  STATUS-1 PIC XX.
    05  PIC X(8).
    05  SEGMENT-NAME PIC X(8).
    05  PIC X(8).
    05  FEEDBACK PIC X(4).
    05  REDEFINES FEEDBACK.
        10  PIC XX.
        10  SECOND-KEY PIC XX."""))

    def test_rules_on_the_dib_are_covered(self):
        self.assert_all_confirmed(source(
            "MOVE SPACES TO DIBDBDNM\nEXEC DLI GN USING PCB(1) INTO(SPARE) END-EXEC\n" +
            whens("DIBSTAT = 'GE' AND DIBSEGM = 'ROOT'", "DIBDBDNM = 'BASE'") + "GOBACK."))
