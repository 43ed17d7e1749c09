       IDENTIFICATION DIVISION.
       PROGRAM-ID. SHORTABS.
      * page: CICS TS 5.4, ASKTIME: ABSTIME is a packed decimal of 8 bytes,
      *   ibm.com/support/knowledgecenter/SSGMCP_5.4.0/reference/commands-api/dfhp4_asktime.html
      * The time is 002837962865000, and the item has its first four bytes.
      * given: {"$clock": "1989-12-06T19:01:05.00", "EIBCALEN": 99, "HOW": 1}
      * expect: {"DAY-TEXT": "06121989", "TIME-TEXT": "190105", "HELD": "00283796"}
      * given: {"$clock": "1989-12-06T19:01:05.00", "EIBCALEN": 99, "HOW": 2}
      * expect: {"$error": "that ASKTIME has not set"}
      * given: {"$clock": "1989-12-06T19:01:05.00", "EIBCALEN": 99, "HOW": 3}
      * expect: {"$error": "inside a record"}
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  MOMENT PIC S9(8) COMP VALUE 0.
       01  MOMENT-BYTES REDEFINES MOMENT PIC X(4).
       01  PAIR.
           05  FIRST-ONE PIC S9(8) COMP.
           05  SECOND-ONE PIC X(4).
       LINKAGE SECTION.
       01  DFHCOMMAREA.
           05  HOW PIC 9.
           05  DAY-TEXT PIC X(10).
           05  TIME-TEXT PIC X(8).
           05  HELD PIC X(8).
       PROCEDURE DIVISION.
           IF HOW = 1 EXEC CICS ASKTIME ABSTIME(MOMENT) END-EXEC.
           IF HOW = 3 EXEC CICS ASKTIME ABSTIME(FIRST-ONE) END-EXEC.
           EXEC CICS FORMATTIME ABSTIME(MOMENT) DDMMYYYY(DAY-TEXT)
               TIME(TIME-TEXT) END-EXEC
           MOVE FUNCTION HEX-OF(MOMENT-BYTES) TO HELD
           GOBACK.
