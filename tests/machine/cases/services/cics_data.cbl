       IDENTIFICATION DIVISION.
       PROGRAM-ID. CICSDATA.
      * LENGTH cuts what is sent, and tells how much has come. A failure delivers nothing.
      * given: {"$replies": {"CICS GET CONTAINER ASKED": [{"INTO": "abc"}],
      *    "CICS READQ TS Q": [{"INTO": "de", "NUMITEMS": 2}, {"status": "ITEMERR"}],
      *    "CICS WRITEQ TS Q": [{"ITEM": 3}],
      *    "CICS LINK RATES": [{"COMMAREA": {"RATE": "1.25"}}],
      *    "CICS RECEIVE MAP M": [{"INTO": {"NAMEL": 2, "NAMEI": "JO"}}]}}
      * expect: {"$display": ["3 abc.. 00", "2 dec.. 2", "dec.. 26", "3", "GOLD 125", "2 JO"],
      *    "$calls": [{"call": "CICS GET CONTAINER ASKED", "CHANNEL": "C"},
      *    {"call": "CICS READQ TS Q", "ITEM": 1}, {"call": "CICS READQ TS Q", "options": ["NEXT"]},
      *    {"call": "CICS WRITEQ TS Q", "FROM": "dec"},
      *    {"call": "CICS PUT CONTAINER TOLD", "options": ["CHAR"], "FROM": "de"},
      *    {"call": "CICS LINK RATES", "COMMAREA": {"TIER": "GOLD", "RATE": "0.00"}},
      *    {"call": "CICS RECEIVE MAP M", "MAPSET": "S"},
      *    {"call": "CICS SEND MAP M", "options": ["ERASE"], "MAPSET": "S",
      *     "FROM": {"NAMEL": -1, "NAMEO": null, "NOTEO": "HI"}},
      *    {"call": "CICS RETURN", "TRANSID": "T1", "COMMAREA": {"TIER": "GOLD", "RATE": "1.25"}}]}
      * CONTAINERERR is 110.
      * given: {"$replies": {"CICS READQ TS Q": [{"status": "QIDERR"}]}}
      * expect: {"$display": ["5 ..... 10"], "$abend": "AEYH"}
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  BUFFER PIC X(5) VALUE ALL '.'.
       01  FULL-SIZE PIC S9(8) COMP VALUE 5.
       01  HALF-SIZE PIC S9(4) COMP VALUE 5.
       01  ITEMS PIC S9(4) COMP.
       01  RESP PIC S9(8) COMP.
       01  A PIC 9.
       01  B PIC 9.
       01  SHOWN PIC 99.
       01  QUOTED.
           05  TIER PIC X(4) VALUE 'GOLD'.
           05  RATE PIC 9V99 VALUE 0.
       01  CENTS PIC 999.
       01  MI.
           02  FILLER PIC X(12).
           02  NAMEL PIC S9(4) COMP.
           02  NAMEF PIC X.
           02  NAMEI PIC X(4).
           02  NOTEL PIC S9(4) COMP.
           02  NOTEF PIC X.
           02  NOTEI PIC X(4).
       01  MO REDEFINES MI.
           02  FILLER PIC X(15).
           02  NAMEO PIC X(4).
           02  FILLER PIC X(3).
           02  NOTEO PIC X(4).
       PROCEDURE DIVISION.
           EXEC CICS GET CONTAINER('ASKED') CHANNEL('C') INTO(BUFFER)
               FLENGTH(FULL-SIZE) RESP(RESP) END-EXEC
           MOVE FULL-SIZE TO A
           MOVE RESP TO SHOWN
           DISPLAY A ' ' BUFFER ' ' SHOWN
           EXEC CICS READQ TS QUEUE('Q') INTO(BUFFER) LENGTH(HALF-SIZE)
               ITEM(1) NUMITEMS(ITEMS) END-EXEC
           MOVE HALF-SIZE TO A
           MOVE ITEMS TO B
           DISPLAY A ' ' BUFFER ' ' B
           EXEC CICS READQ TS QUEUE('Q') INTO(BUFFER) LENGTH(HALF-SIZE)
               NEXT RESP(RESP) END-EXEC
           MOVE RESP TO SHOWN
           DISPLAY BUFFER ' ' SHOWN
           EXEC CICS WRITEQ TS QUEUE('Q') FROM(BUFFER) LENGTH(3)
               ITEM(ITEMS) END-EXEC
           MOVE ITEMS TO A
           DISPLAY A
           EXEC CICS PUT CONTAINER('TOLD') FROM(BUFFER) FLENGTH(2) CHAR
           END-EXEC
           EXEC CICS LINK PROGRAM('RATES') COMMAREA(QUOTED) END-EXEC
           COMPUTE CENTS = RATE * 100
           DISPLAY TIER ' ' CENTS
           EXEC CICS RECEIVE MAP('M') MAPSET('S') END-EXEC
           MOVE NAMEL TO A
           DISPLAY A ' ' NAMEI
           MOVE LOW-VALUES TO MO
           MOVE -1 TO NAMEL
           MOVE 'HI' TO NOTEO
           EXEC CICS SEND MAP('M') MAPSET('S') ERASE END-EXEC
           EXEC CICS RETURN TRANSID('T1') COMMAREA(QUOTED) END-EXEC
           DISPLAY 'NEVER'.
