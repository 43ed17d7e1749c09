"""`cobeq confirm` on programs with files and requests, with answers that are worked out by hand."""
import copy
import json

from confirm.test_confirm import EVIDENCE, ConfirmCase, cobol, fixture


def source(procedure, data="", selects="", files="", using=""):
    head = "IDENTIFICATION DIVISION.\nPROGRAM-ID. SAMPLE.\n"
    if selects:
        head += f"ENVIRONMENT DIVISION.\nINPUT-OUTPUT SECTION.\nFILE-CONTROL.\n{selects}\n"
    head += "DATA DIVISION.\n" + (f"FILE SECTION.\n{files}\n" if files else "")
    return cobol(f"{head}WORKING-STORAGE SECTION.\n01  SPARE PIC X.\n{data}\n"
                 f"PROCEDURE DIVISION {using}.\n{procedure}")


def changed(one, change):
    """A copy of a fixture, after `change` has had its `expect`."""
    other = copy.deepcopy(one)
    change(other["expect"])
    return other


def paths(result):
    return [difference["key"] for difference in result.get("differences", [])]


def account(number, balance, verb=None):
    return {**({"$verb": verb} if verb else {}), "AC-NO": number, "AC-BALANCE": balance}


def posting(assign="'MOVES'"):
    return source("""DECLARATIVES.
TROUBLE SECTION.
    USE AFTER ERROR PROCEDURE ON ACCOUNTS.
REPORTING-IT.
    DISPLAY 'STATUS ' AC-STATUS.
END DECLARATIVES.
MAIN SECTION.
START-UP.
    OPEN INPUT MOVES I-O ACCOUNTS.
NEXT-MOVE.
    READ MOVES AT END GOBACK.
    MOVE MV-NO TO AC-NO.
    READ ACCOUNTS INVALID KEY
        MOVE MV-AMOUNT TO AC-BALANCE
        WRITE ACCOUNT
        GO TO NEXT-MOVE.
    IF AC-STATUS NOT = '00' GOBACK.
POST.
    ADD MV-AMOUNT TO AC-BALANCE.
    IF AC-BALANCE = 0 DELETE ACCOUNTS ELSE REWRITE ACCOUNT.
AGAIN.
    GO TO NEXT-MOVE.""", data="01  AC-STATUS PIC XX.", selects=f"""SELECT MOVES ASSIGN TO
    {assign}.
SELECT ACCOUNTS ASSIGN TO ACCTS ORGANIZATION INDEXED
    ACCESS RANDOM RECORD KEY AC-NO FILE STATUS AC-STATUS.""", files="""FD  MOVES.
01  ONE-MOVE.
    05  MV-NO PIC XX.
    05  MV-AMOUNT PIC S9(3)V99 COMP-3.
FD  ACCOUNTS.
01  ACCOUNT.
    05  AC-NO PIC XX.
    05  AC-BALANCE PIC S9(5)V99 COMP-3.""")


def moves(*pairs):
    return [{"MV-NO": number, "MV-AMOUNT": amount} for number, amount in pairs]


POSTED = fixture(
    {"$files": {"MOVES": moves(("B", "1.25"), ("A", "3.00"), ("C", "-7.00")),
                "ACCOUNTS": [account("C", "7.00"), account("B", "1.00"), account("D", "2.00")]}},
    {"$written": {"ACCOUNTS": [account("B", "2.25", "REWRITE"), account("A", "3.00", "WRITE"),
                               account("C", "7.00", "DELETE")]},
     "$files": {"ACCOUNTS": [account("A", "3.00"), account("B", "2.25"), account("D", "2.00")]}})


class FileTest(ConfirmCase):
    def test_changes_and_final_records_are_compared_strictly(self):
        self.write("MOVES", "untouched")
        results = self.confirm(
            posting("'../../../MOVES'"), POSTED,
            changed(POSTED, lambda expect: expect["$written"]["ACCOUNTS"].pop()),
            changed(POSTED, lambda expect: expect["$files"]["ACCOUNTS"][2].update({"AC-NO": "E"})),
            changed(POSTED, lambda expect: expect["$files"]["ACCOUNTS"][0].pop("AC-BALANCE")),
            {**changed(POSTED, lambda expect: expect["$files"]["ACCOUNTS"][0].pop("AC-BALANCE")),
             "unset": ["$files.ACCOUNTS[0].AC-BALANCE"]}, status=1)
        self.assertEqual([paths(result) for result in results],
                         [[], ["$written.ACCOUNTS[2]"], ["$files.ACCOUNTS[2].AC-NO"],
                          ["$files.ACCOUNTS[0].AC-BALANCE"], []])
        self.assert_statuses(results, "passed", "failed", "failed", "failed", "passed")
        self.assertEqual((self.folder / "MOVES").read_text(), "untouched")

    def test_an_injected_failure_takes_the_declarative_or_abends(self):
        def failing(request, *statuses):
            return {"$files": {"MOVES": moves(("A", "1.00"))},
                    "$replies": {request: [{"status": status} for status in statuses]}}

        written = {"ACCOUNTS": [account("A", "1.00", "WRITE")]}
        self.confirm(
            posting(),
            fixture(failing("READ ACCOUNTS", "30"), {"$display": ["STATUS 30"]},
                    fires=["R2", "R5"]),
            fixture(failing("READ MOVES", "00", "30"), {"$abend": "U4038", "$written": written},
                    fires=["R2", "R3"]),
            fixture(failing("OPEN MOVES", "35"), {"$abend": "U4038"}), dialect="ibm")
        self.assertIn("3 of 3 fixtures confirmed", self.output)
        self.assertIn("READ ACCOUNTS", " ".join(self.read_json(EVIDENCE)["notes"]))

    def test_a_paragraph_finds_its_files_open(self):
        self.confirm(posting(), fixture(
            {"AC-NO": "A", "AC-BALANCE": "1.00", "MV-AMOUNT": "0.50",
             "$files": {"ACCOUNTS": [account("A", "9.00")]}},
            {"AC-BALANCE": "1.50", "AC-STATUS": "00",
             "$written": {"ACCOUNTS": [account("A", "1.50", "REWRITE")]},
             "$files": {"ACCOUNTS": [account("A", "1.50")]}}), paragraph="POST")

    def test_a_key_outside_its_record_is_taken_at_the_same_offset(self):
        text = source("""    OPEN OUTPUT SERIALS.
    WRITE ONE-SERIAL FROM 'A2'.
    WRITE ONE-SERIAL FROM 'B1' INVALID KEY DISPLAY 'UNORDERED'.
    GOBACK.""", data="01  WORK.\n    05  KIND PIC X.\n    05  SERIAL PIC X.",
                      selects="SELECT SERIALS ASSIGN TO SR ORGANIZATION INDEXED\n"
                              "    RECORD KEY SERIAL OF WORK.",
                      files="FD  SERIALS.\n01  ONE-SERIAL PIC XX.")
        self.confirm(text, fixture({}, {"$written": {"SERIALS": ["A2"]},
                                        "$display": ["UNORDERED"]}))
        self.assertIn("bytes 2 to 2", self.read_json(EVIDENCE)["notes"][0])

    def test_sort_alternate_keys_and_relative_numbers(self):
        text = source("""    SORT WORK DESCENDING WK-LINE USING NAMES GIVING SORTED.
    OPEN INPUT PEOPLE I-O SLOTS.
    MOVE 'OSLO' TO TOWN.
    START PEOPLE KEY = TOWN.
    READ PEOPLE NEXT.
    DISPLAY PERSON-NO.
    MOVE 7 TO SLOT-NO.
    DELETE SLOTS.
    MOVE 3 TO SLOT-NO.
    WRITE SLOT FROM TOWN.
    STOP RUN.""", data="01  SLOT-NO PIC 99.\n01  WHERE-TO PIC X(20) VALUE '/nowhere/names'.",
                      selects="""SELECT NAMES ASSIGN TO WHERE-TO ORGANIZATION LINE SEQUENTIAL.
SELECT WORK ASSIGN TO SORTWK.
SELECT SORTED ASSIGN TO '/nowhere/sorted'.
SELECT PEOPLE ASSIGN TO PP ORGANIZATION INDEXED ACCESS DYNAMIC
    RECORD KEY PERSON-NO ALTERNATE KEY TOWN WITH DUPLICATES.
SELECT SLOTS ASSIGN TO SL ORGANIZATION RELATIVE ACCESS RANDOM
    RELATIVE KEY SLOT-NO.""", files="""FD  NAMES.
01  NAME-LINE PIC X(4).
SD  WORK.
01  WK-LINE PIC X(4).
FD  SORTED.
01  SORTED-LINE PIC X(4).
FD  PEOPLE.
01  PERSON.
    05  PERSON-NO PIC X.
    05  TOWN PIC X(4).
FD  SLOTS.
01  SLOT PIC X(4).""")
        people = [{"PERSON-NO": "1", "TOWN": "ROME"}, {"PERSON-NO": "2", "TOWN": "OSLO"}]
        self.confirm(text, fixture(
            {"$files": {"NAMES": ["B", "CC", "A"], "PEOPLE": people,
                        "SLOTS": [{"$key": 7, "$text": "OLD"}, {"$key": 9, "$text": "KEPT"}]}},
            {"$display": ["2"],
             "$written": {"SORTED": ["CC", "B", "A"],
                          "SLOTS": [{"$verb": "DELETE", "$key": 7, "$text": "OLD"},
                                    {"$verb": "WRITE", "$key": 3, "$text": "OSLO"}]},
             "$files": {"SLOTS": [{"$key": 3, "$text": "OSLO"}, {"$key": 9, "$text": "KEPT"}]}}))


def pricing(test="= :ITEM-NO"):
    return source(f"""    EXEC SQL WHENEVER SQLERROR GO TO GIVE-UP END-EXEC.
    EXEC SQL SELECT PRICE INTO :PRICE :PRICE-IND FROM ITEMS
        WHERE ITEM_NO {test} END-EXEC.
    IF SQLCODE = 100 GOBACK.
    IF PRICE-IND = 0 COMPUTE PRICE = PRICE * 2.
    EXEC SQL INSERT INTO QUOTES (ITEM_NO, PRICE)
        VALUES (:ITEM-NO, :PRICE :PRICE-IND) END-EXEC.
    GOBACK.
GIVE-UP.
    MOVE SQLCODE TO ABEND-CODE.
    COMPUTE ABEND-CODE = - ABEND-CODE.
    CALL 'CEE3ABD' USING ABEND-CODE BY CONTENT 1.""", data="""EXEC SQL INCLUDE SQLCA END-EXEC.
01  PRICE PIC S9(3)V99 COMP-3 VALUE 0.
01  PRICE-IND PIC S9(4) COMP VALUE 0.
01  ABEND-CODE PIC S9(9) COMP.
LINKAGE SECTION.
01  ITEM-NO PIC X(4).""", using="USING ITEM-NO")


SELECT = {"call": "SQL SELECT ITEMS", "WHERE ITEM_NO": "007"}


def priced(reply, *calls, **more):
    return fixture({"ITEM-NO": "007", "$replies": {"SQL SELECT ITEMS": [reply]}},
                   {"$calls": [SELECT, *calls], **more})


def quote(price):
    return {"call": "SQL INSERT QUOTES", "ITEM_NO": "007", "PRICE": price}


class RequestTest(ConfirmCase):
    def test_sql_with_nulls_whenever_and_an_abend(self):
        results = self.confirm(
            pricing(), priced({"PRICE": "1.25"}, quote("2.50")),
            priced({"PRICE": None}, quote(None)), priced({"status": 100}),
            priced({"status": -911}, {"call": "CALL CEE3ABD", "arg1": 911, "arg2": 1},
                   **{"$abend": "U0911"}),
            priced({"PRICE": "1.25"}), priced({"PRICE": "1.25"}, quote("2.51")),
            dialect="ibm", status=1)
        self.assert_statuses(results, *["passed"] * 4, "failed", "failed")
        self.assertEqual([paths(result) for result in results[4:]],
                         [["$calls[1]"], ["$calls[1].PRICE"]])
        self.assertIn("SQL SELECT ITEMS", " ".join(self.read_json(EVIDENCE)["notes"]))

    def test_an_abstime_of_four_bytes_still_gives_the_date(self):
        text = source("""    EXEC CICS ASKTIME ABSTIME(NOW) END-EXEC.
    EXEC CICS FORMATTIME ABSTIME(NOW) DDMMYYYY(CA-TEXT) END-EXEC.
    GOBACK.""", data="""01  NOW PIC S9(8) COMP.
LINKAGE SECTION.
01  DFHCOMMAREA.
    05  CA-TEXT PIC X(10).""")
        self.confirm(text, fixture({"EIBCALEN": 10, "$clock": "2024-02-29T23:59:58.12"},
                                   {"CA-TEXT": "29022024"}))

    def test_cics_goes_where_its_handlers_say(self):
        text = source("""    EXEC CICS HANDLE CONDITION NOTFND(MISSING) END-EXEC.
    IF CA-KEY = 'H'
        EXEC CICS HANDLE ABEND LABEL(CAUGHT) END-EXEC.
    EXEC CICS READ FILE('NAMES') INTO(ONE-NAME) RIDFLD(CA-KEY)
    END-EXEC.
    EXEC CICS ASKTIME ABSTIME(NOW) END-EXEC.
    EXEC CICS FORMATTIME ABSTIME(NOW) DDMMYYYY(CA-TEXT)
        DATESEP('.') END-EXEC.
    EXEC CICS XCTL PROGRAM('NEXT') COMMAREA(ONE-NAME) LENGTH(2)
    END-EXEC.
MISSING.
    MOVE EIBRESP TO CA-CODE.
    EXEC CICS RETURN END-EXEC.
CAUGHT.
    EXEC CICS ABEND ABCODE('OOPS') END-EXEC.""", data="""01  ONE-NAME PIC X(6).
01  NOW PIC S9(15) COMP-3.
LINKAGE SECTION.
01  DFHCOMMAREA.
    05  CA-KEY PIC X.
    05  CA-CODE PIC 99.
    05  CA-TEXT PIC X(10).""")

        def reading(key, reply, *calls, **more):
            return fixture({"CA-KEY": key, "EIBCALEN": 13, "$clock": "2024-02-29T23:59:58.12",
                            "$replies": {"CICS READ NAMES": [reply]}},
                           {"$calls": [{"call": "CICS READ NAMES", "RIDFLD": key}, *calls], **more})

        self.confirm(
            text,
            reading("A", {"INTO": "ANNA"}, {"call": "CICS XCTL NEXT", "COMMAREA": "AN"},
                    **{"CA-TEXT": "29.02.2024"}),
            reading("A", {"status": "NOTFND"}, {"call": "CICS RETURN"}, **{"CA-CODE": 13}),
            reading("A", {"status": "IOERR"}, **{"$abend": "AEIQ"}),
            reading("H", {"status": "IOERR"}, {"call": "CICS ABEND", "ABCODE": "OOPS"},
                    **{"$abend": "OOPS"}))

    def test_a_command_at_the_end_of_a_when_does_not_run_into_the_next(self):
        text = source("""    EXEC CICS HANDLE ABEND LABEL(CAUGHT) END-EXEC.
    EVALUATE SPARE
        WHEN SPACE EXEC CICS SYNCPOINT END-EXEC
        WHEN OTHER DISPLAY 'OTHER'
    END-EVALUATE.
CAUGHT.
    GOBACK.""")
        self.confirm(text, fixture({"SPARE": ""}, {"$calls": [{"call": "CICS SYNCPOINT"}]}))

    def test_absent_programs_ims_and_accept(self):
        text = source("""    ACCEPT WANTED.
    CALL 'LOOKUP' USING ASKED BY CONTENT WANTED
        ON EXCEPTION DISPLAY 'NO LOOKUP' GOBACK.
    CALL 'CBLTDLI' USING GET-UNIQUE DB-PCB SEGMENT-1 WANTED.
    DISPLAY RATE '/' PCB-STATUS '/' SEGMENT-1.
    ADD 1 TO RETURN-CODE.
    GOBACK.""", data="""01  WANTED PIC XX.
01  GET-UNIQUE PIC X(4) VALUE 'GU'.
01  SEGMENT-1 PIC X(3) VALUE SPACES.
01  ASKED.
    05  PLAN PIC X VALUE 'P'.
    05  RATE PIC 99 VALUE 1.
LINKAGE SECTION.
01  DB-PCB.
    05  FILLER PIC X(10).
    05  PCB-STATUS PIC XX.""", using="USING DB-PCB")
        lookup = {"call": "CALL LOOKUP", "arg1": {"PLAN": "P", "RATE": 1}, "arg2": "AB"}
        accept = {"ACCEPT SYSIN": [{"INTO": "AB"}]}
        self.confirm(
            text,
            fixture({"$replies": {**accept, "IMS GU DB-PCB": [{"status": "GE"}],
                                  "CALL LOOKUP": [{"arg1": {"RATE": 42}, "RETURN-CODE": 4}]}},
                    {"$calls": [lookup, {"call": "IMS GU DB-PCB", "SSA1": "AB"}],
                     "$display": ["42/GE/"], "$returnCode": 5, "PCB-STATUS": "GE"}),
            fixture({"$replies": {**accept, "CALL LOOKUP": [{"status": "EXCEPTION"}]}},
                    {"$calls": [lookup], "$display": ["NO LOOKUP"]}))


class ReturnCodeTest(ConfirmCase):
    def test_the_code_of_an_absent_program_that_is_only_read(self):
        calls = "    CALL 'LOOKUP'.\n    IF RETURN-CODE = 4 DISPLAY 'FOUR'.\n"
        given = {"$replies": {"CALL LOOKUP": [{"RETURN-CODE": 4}]}}
        expect = {"$calls": [{"call": "CALL LOOKUP"}], "$display": ["FOUR"]}
        self.confirm(source(calls + "    GOBACK."), fixture(given, {**expect, "$returnCode": 4}))
        self.assertIn('"$returnCode": 4',
                      self.cobeq("eval", "SAMPLE.cbl", input=json.dumps(given)).stdout)
        self.confirm(source(calls + "    EXEC CICS RETURN END-EXEC."), fixture(given, expect),
                     keepsState=True)


class StateTest(ConfirmCase):
    def test_earlier_calls_leave_their_state(self):
        text = source("    ADD AMOUNT TO TOTAL.\n    MOVE TOTAL TO AMOUNT.\n    DISPLAY TOTAL.\n"
                      "    GOBACK.", using="USING AMOUNT",
                      data="01  TOTAL PIC 99 VALUE 0.\nLINKAGE SECTION.\n01  AMOUNT PIC 99.")
        self.confirm(text, fixture({"$before": [{"AMOUNT": 3}, {"AMOUNT": 4}], "AMOUNT": 5},
                                   {"AMOUNT": 12, "$display": ["12"]}),
                     fixture({"AMOUNT": 5}, {"AMOUNT": 5, "$display": ["05"]}))

    def test_files_outlive_an_earlier_call(self):
        text = source("""    OPEN I-O COUNTS.
    READ COUNTS.
    ADD 1 TO USES.
    REWRITE USES.
    CLOSE COUNTS.
    ACCEPT TODAY FROM DATE.
    IF USES = 2 MOVE TODAY TO SINCE.
    DISPLAY SINCE.
    GOBACK.""", data="01  TODAY PIC 9(6).\n01  SINCE PIC 9(6) VALUE 0.",
                      selects="SELECT COUNTS ASSIGN TO CT.", files="FD  COUNTS.\n01  USES PIC 9.")
        self.confirm(text, fixture(
            {"$before": [{}], "$clock": "2024-02-29", "$files": {"COUNTS": [{"USES": 1}]}},
            {"$display": ["240229"], "$files": {"COUNTS": [{"USES": 3}]},
             "$written": {"COUNTS": [{"$verb": "REWRITE", "USES": 3}]}}))

    def test_external_data_that_only_a_callee_has_is_watched(self):
        helper = source("    ADD 1 TO SHARED.\n    GOBACK.", data="01  SHARED PIC 99 EXTERNAL.")
        self.write("HELPER.cbl", helper.replace("SAMPLE", "HELPER"))
        results = self.confirm(source("    CALL 'HELPER'.\n    GOBACK."),
                               fixture({"SHARED": 7}, {"SHARED": 8}),
                               fixture({"SHARED": 7}, {"$returnCode": 0}), status=1)
        self.assert_statuses(results, "passed", "failed")

    def test_a_nested_program_is_confirmed_alone(self):
        text = source("""    DISPLAY 'OUTER'.
    GOBACK.
IDENTIFICATION DIVISION.
PROGRAM-ID. INNER.
DATA DIVISION.
LINKAGE SECTION.
01  AMOUNT PIC 99.
PROCEDURE DIVISION USING AMOUNT.
    MULTIPLY FACTOR BY AMOUNT.
    MOVE 8 TO RETURN-CODE.
END PROGRAM INNER.
END PROGRAM SAMPLE.""", data="01  FACTOR PIC 9 GLOBAL VALUE 3.")
        self.confirm(text, fixture({"AMOUNT": 7}, {"AMOUNT": 21, "$returnCode": 8}),
                     program="INNER")
