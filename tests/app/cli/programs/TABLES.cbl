       IDENTIFICATION DIVISION.
       PROGRAM-ID. TABLES.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  ZONE-DATA       PIC X(25) VALUE 'AA110BB220CC330DD440EE550'.
       01  ZONES REDEFINES ZONE-DATA.
           05  ZONE-ROW OCCURS 5 INDEXED BY ZX.
               10  ZONE-NAME  PIC XX.
               10  ZONE-RATE  PIC 9(3).
       01  N               PIC 99.
       LINKAGE SECTION.
       01  REQUEST.
           05  ZONE        PIC XX.
           05  LINE-COUNT  PIC 9.
           05  LINE-AMOUNT PIC 9(3) OCCURS 4.
           05  EXPRESS     PIC X.
           05  FRAGILE     PIC X.
       01  REPLY.
           05  RATE        PIC 9(3).
           05  TOTAL       PIC 9(5).
           05  EXTRAS      PIC 9(2).
       PROCEDURE DIVISION USING REQUEST REPLY.
       MAIN.
           MOVE 0 TO TOTAL EXTRAS
           SET ZX TO 1
           SEARCH ZONE-ROW
               AT END MOVE 999 TO RATE
               WHEN ZONE-NAME (ZX) = ZONE MOVE ZONE-RATE (ZX) TO RATE
           END-SEARCH
           PERFORM VARYING N FROM 1 BY 1 UNTIL N > LINE-COUNT OR N > 4
               ADD LINE-AMOUNT (N) TO TOTAL
           END-PERFORM
           IF EXPRESS = 'Y' PERFORM ADD-EXTRA END-IF
           IF FRAGILE = 'Y' PERFORM ADD-EXTRA END-IF
           GOBACK.
       ADD-EXTRA.
           ADD 5 TO EXTRAS.
