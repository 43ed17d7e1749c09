       IDENTIFICATION DIVISION.
       PROGRAM-ID. COUNTER.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  WS-FIRST-CALL       PIC X VALUE 'Y'.
       01  WS-RATE             PIC 9V99 VALUE ZERO.
       LINKAGE SECTION.
       01  REQUEST.
           05  TIER            PIC X.
           05  AMOUNT          PIC 9(5).
           05  CHARGE          PIC 9(6)V99.
       PROCEDURE DIVISION USING REQUEST.
           IF WS-FIRST-CALL = 'Y'
               MOVE 'N' TO WS-FIRST-CALL
               MOVE 0.10 TO WS-RATE
           END-IF
           IF TIER = 'G'
               MOVE 0.05 TO WS-RATE
           END-IF
           COMPUTE CHARGE = AMOUNT * WS-RATE
           GOBACK.
