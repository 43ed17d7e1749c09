"""What statements ask of services, as `cobeq dump --ir` shows it: `>` is sent and `<` received."""
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

DATA = """
EXEC SQL INCLUDE SQLCA END-EXEC.
EXEC SQL DECLARE OWNER.PAY TABLE (ID INTEGER NOT NULL, NOTE VARCHAR(9), FEE DECIMAL(5, 2)) END-EXEC.
EXEC SQL DECLARE K CURSOR WITH HOLD FOR SELECT P.FEE, FEE * 2 AS TWICE FROM PAY P
    WHERE :A < P.ID END-EXEC.
01 A PIC S9(9) BINARY. 01 B PIC S9(9) BINARY. 01 C PIC S9(9) BINARY. 01 IND PIC S9(4) BINARY.
01 ROW-1. 05 R-ID PIC S9(9) BINARY.
   05 R-NOTE. 49 R-SIZE PIC S9(4) BINARY. 49 R-TEXT PIC X(9).
   05 R-FEE PIC S999V99 PACKED-DECIMAL.
01 INDS. 05 I PIC S9(4) BINARY OCCURS 2.
01 AREA-1. 05 HEAD PIC X(2). 05 KEY-1 PIC X(4). 05 REST PIC X(10).
01 GET-UNIQUE PIC X(4) VALUE 'GU'.
01 PCB-1. 05 PIC X(10). 05 PCB-STATUS PIC XX. 05 PIC X(24).
"""
MAP_SET = """\
SET1     DFHMSD TYPE=&SYSPARM,MODE=INOUT,LANG=COBOL,  a remark         X
               STORAGE=AUTO,TIOAPFX=YES
MAP1     DFHMDI SIZE=(24,80),DSATTS=(HILIGHT,COLOR)
         DFHMDF POS=(1,1),LENGTH=9,INITIAL='A, B=''C'''
* A comment.
AMOUNT   DFHMDF POS=(2,1),INITIAL='X Y',                               X
               LENGTH=6,PICOUT='ZZ,ZZ9'
         DFHMSD TYPE=FINAL
         END
"""


def cobeq(command, procedure, *options, data=DATA, files=None, given=""):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in (files or {}).items():
            (Path(folder) / name).write_text(text, encoding="utf-8")
        source = Path(folder) / "MAIN.cbl"
        source.write_text("IDENTIFICATION DIVISION.\nPROGRAM-ID. MAIN.\nDATA DIVISION.\n"
                          f"WORKING-STORAGE SECTION.\n{data}\nPROCEDURE DIVISION.\n{procedure}.\n",
                          encoding="utf-8")
        return subprocess.run([os.environ["COBEQ"], command, source, *options], input=given,
                              capture_output=True, text=True, check=True)


class Requests(unittest.TestCase):
    maxDiff = None

    def check(self, form, cases):
        procedure = "\n".join(form.format(statement) for statement in cases)
        dump = cobeq("dump", procedure + ".\nFAILED. EXIT", "--ir").stdout
        found = re.findall(r"^ *(?:as|\d+  unsupported:) (.*)", dump, re.MULTILINE)
        self.assertEqual(found, [line for lines in cases.values() for line in lines.split("\n")])

    def test_sql_goes_by_columns(self):
        self.check("EXEC SQL {} END-EXEC", {
            "SELECT ID, FEE INTO :A, :B :IND FROM OWNER.PAY WHERE ID = :C":
                "SQL SELECT PAY; WHERE ID > C; ID < A echoes WHERE ID; FEE < B indicator IND",
            "SELECT ID INTO :A FROM PAY WHERE ID = :B OR ID = :C":
                "SQL SELECT PAY; WHERE ID > B; WHERE ID #2 > C; ID < A",
            "SELECT COUNT(*) INTO :A FROM PAY WHERE FEE BETWEEN :B AND :C AND NOTE LIKE :REST":
                "SQL SELECT PAY; WHERE FEE >= > B; WHERE FEE <= > C; WHERE NOTE LIKE > REST; "
                "COUNT(*) < A",
            "SELECT * INTO :ROW-1 :INDS FROM PAY":
                "SQL SELECT PAY; ID < R-ID indicator I(1); "
                "NOTE < R-TEXT length < R-SIZE indicator I(2); FEE < R-FEE",
            "SELECT * INTO :A FROM OTHER": "SQL SELECT OTHER; ?1 < A",
            "INSERT INTO T (W, X, Y, Z, LAST) VALUES (CURRENT DATE, :ROW-1, COALESCE(:A, 0))":
                "SQL INSERT T; X > R-ID; Y > R-TEXT length R-SIZE; Z > R-FEE; LAST > A",
            "INSERT INTO PAY VALUES (:A, NULL, :ROW-1.R-FEE)":
                "SQL INSERT PAY; ID > A; FEE > R-FEE",
            "UPDATE PAY SET FEE = FEE + :A, (X, Y) = (:B, :C) WHERE CURRENT OF K":
                "SQL UPDATE PAY; FEE > A; X > B; Y > C",
            "DELETE FROM PAY WHERE ID IN (SELECT N FROM U WHERE M <> :A) AND FEE NOT IN (:B, :C)":
                "SQL DELETE PAY; WHERE M <> > A; WHERE FEE NOT IN > B; WHERE FEE NOT IN #2 > C",
            "OPEN K": "SQL OPEN K; WHERE ID > > A",
            "FETCH NEXT FROM K INTO :B, :C": "SQL FETCH K; FEE < B; TWICE < C",
            "SET :REST = CURRENT DATE": "SQL SET; CURRENT DATE < REST",
            "VALUES (NEXT VALUE FOR S) INTO :A": "SQL VALUES; NEXT VALUE FOR S < A",
            "CALL OWNER.RATE(:A)": "SQL CALL RATE; arg1 > A < A",
            "COMMIT WORK": "SQL COMMIT",
            "FETCH NOSUCH INTO :A": "the cursor NOSUCH is not declared",
            "DESCRIBE S INTO :A": "EXEC SQL DESCRIBE is not modelled"})

    def test_cics_goes_by_options(self):
        self.check("EXEC CICS {} END-EXEC", {
            "READ DATASET('F  ') INTO(AREA-1) LENGTH(IND) RIDFLD(KEY-1) KEYLENGTH(2) UPDATE "
            "GENERIC RESP(A)":
                "CICS READ F; GENERIC; UPDATE; INTO < AREA-1 length IND length < IND; "
                "RIDFLD > KEY-1 length 2",
            "WRITEQ QNAME(KEY-1) FROM(AREA-1) LENGTH(LENGTH OF AREA-1) ITEM(IND)":
                "CICS WRITEQ TS; QUEUE > KEY-1; FROM > AREA-1; ITEM < IND",
            "WRITEQ TS QUEUE('Q') FROM(REST) ITEM(IND) REWRITE":
                "CICS WRITEQ TS Q; REWRITE; FROM > REST; ITEM > IND",
            "WRITEQ TD QUEUE('Q') FROM(KEY-1) LENGTH(8)":
                "CICS WRITEQ TD Q; FROM > AREA-1(3:8) length 8",
            "SEND TEXT FROM(KEY-1) LENGTH(IND)":
                "a LENGTH that reaches past KEY-1 is not modelled\n"
                "CICS SEND TEXT; FROM > KEY-1 length IND",
            "LINK PROGRAM('P') COMMAREA(AREA-1)": "CICS LINK P; COMMAREA > AREA-1 < AREA-1",
            "SYNCPOINT ROLLBACK NOHANDLE": "CICS SYNCPOINT ROLLBACK",
            "HANDLE CONDITION DSIDERR(FAILED) NOTFND":
                "CICS HANDLE CONDITION; FILENOTFOUND to 1; NOTFND to 0",
            "IGNORE CONDITION LENGERR": "CICS IGNORE CONDITION; LENGERR ignored",
            "HANDLE ABEND PROGRAM('P')": "CICS HANDLE ABEND; ABEND to 0; PROGRAM > 'P'",
            "DELETE ACTIVITY(REST)": "EXEC CICS DELETE without FILE is not modelled",
            "SET TERMINAL(KEY-1) UCTRANST(A)": "CICS SET TERMINAL; TERMINAL > KEY-1; UCTRANST > A",
            "FETCH ANY(REST) NOSUSPEND": "CICS FETCH ANY; NOSUSPEND; ANY < REST",
            "WEB PARSE URL(REST)": "EXEC CICS WEB PARSE is not modelled"})

    def test_calls_go_by_their_parameters(self):
        self.check("{}", {
            "CALL 'AWAY' USING A OMITTED BY CONTENT B":
                "CALL AWAY; arg1 > A < A; arg3 > B; RETURN-CODE < RETURN-CODE",
            "CALL 'CBLTDLI' USING GET-UNIQUE PCB-1 AREA-1 REST":
                "IMS GU PCB-1; IO-AREA < AREA-1; SSA1 > REST\n"
                "the IMS function in GET-UNIQUE is not known before the run",
            "EXEC DLI GU USING PCB(1) SEGMENT(ROOT) INTO(AREA-1) WHERE(K >= KEY-1) END-EXEC":
                "IMS GU ROOT; PCB > 1; IO-AREA < AREA-1; WHERE K >= > KEY-1",
            "CALL 'MQGET' USING A B HEAD KEY-1 C REST R-ID I(1) I(2)":
                "MQGET; Hconn > A; Hobj > B; MsgDesc > HEAD < HEAD; GetMsgOpts > KEY-1 "
                "< KEY-1; Buffer < REST length C length < R-ID",
            "ACCEPT REST": "ACCEPT SYSIN; INTO < REST",
            "CALL 'CEE3ABD' USING A B": "CALL CEE3ABD; arg1 > A; arg2 > B"})

    def test_replies_set_the_status_fields(self):
        procedure = """EXEC SQL WHENEVER SQLWARNING GO TO WARNED END-EXEC
            EXEC SQL DELETE FROM PAY END-EXEC
            MOVE SQLCODE TO SHOWN DISPLAY SHOWN ' ' SQLSTATE
            CALL 'CBLTDLI' USING GET-UNIQUE PCB-1 AREA-1 DISPLAY PCB-STATUS GOBACK.
            WARNED. DISPLAY 'WARNED'"""
        lines = "".join(json.dumps({"$replies": {"SQL DELETE PAY": [{"status": code}]}}) + "\n"
                        for code in [0, 100, -911, 445])
        answers = cobeq("eval", procedure, data=DATA + "01 SHOWN PIC -999.", given=lines).stdout
        self.assertEqual([json.loads(line)["$display"] for line in answers.splitlines()],
                         [[" 000 00000", "GE"], [" 100 02000", "GE"], ["-911 40001", "GE"],
                          ["WARNED"]])

    def test_attention_keys_are_the_same_characters_in_each_dialect(self):
        for dialect in ["ibm", "gnucobol"]:
            answer = cobeq("eval", "DISPLAY DFHENTER DFHPF3 DFHPF12 DFHRED DFHBMFSE", "--dialect",
                           dialect, data="COPY DFHAID. COPY DFHBMSCA.", given="{}\n").stdout
            self.assertEqual(json.loads(answer)["$display"], ["'3@2A"])

    def test_a_map_set_stands_in_for_its_copybook(self):
        layout = cobeq("dump", "GOBACK", "--layout", data="COPY SET1.",
                       files={"set1.bms": MAP_SET}).stdout
        found = re.findall(r"(\d+) +(\d+) +\d\d ((?:MAP1|AMOUNT)\w)", layout)
        self.assertEqual([f"{name} {offset}:{size}" for offset, size, name in found],
                         ["MAP1I 0:23", "AMOUNTL 12:2", "AMOUNTF 14:1", "AMOUNTA 14:1",
                          "AMOUNTI 17:6", "MAP1O 0:23", "AMOUNTC 15:1", "AMOUNTH 16:1",
                          "AMOUNTO 17:6"])
        self.assertIn("AMOUNTO PIC ZZ,ZZ9", layout)
        repeated = {"set1.bms": MAP_SET.replace("LENGTH=6", "OCCURS=2,LENGTH=6")}
        layout = cobeq("dump", "GOBACK", "--layout", data="COPY SET1.", files=repeated).stdout
        found = re.findall(r"(\d+) +(\d+) +\d\d (MAP1O|AMOUNT[DAO])", layout)
        self.assertEqual([f"{name} {offset}:{size}" for offset, size, name in found],
                         ["AMOUNTD 12:11", "MAP1O 0:34", "AMOUNTA 14:1", "AMOUNTO 17:6"])
        grouped = {"set1.bms": MAP_SET.replace("LENGTH=6", "GRPNAME=G,LENGTH=6")}
        self.assertIn("which has GRPNAME",
                      cobeq("dump", "GOBACK", "--layout", data="COPY SET1.", files=grouped).stderr)


if __name__ == "__main__":
    unittest.main()
