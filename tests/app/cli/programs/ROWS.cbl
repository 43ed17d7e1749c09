       IDENTIFICATION DIVISION.
       PROGRAM-ID. ROWS.
      * COMMAREAs with a varying table, and with two layouts.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  LISTING.
           05  LS-COUNT        PIC 9.
           05  LS-NAME         PIC X(4) OCCURS 0 TO 3
                               DEPENDING ON LS-COUNT.
       01  ENQUIRY.
           05  EQ-KIND         PIC X(4).
           05  EQ-DETAIL       PIC X(12).
           05  EQ-PERSON REDEFINES EQ-DETAIL.
               10  EQ-FIRST    PIC X(6).
               10  EQ-LAST     PIC X(6).
           05  EQ-STOCK REDEFINES EQ-DETAIL.
               10  EQ-PART     PIC X(4).
               10  EQ-AMOUNT   PIC 9(8).
       PROCEDURE DIVISION.
           MOVE 'FIND' TO EQ-KIND
           EXEC CICS LINK PROGRAM('FINDER') COMMAREA(ENQUIRY) END-EXEC
           IF EQ-KIND = 'PART'
               DISPLAY EQ-PART EQ-AMOUNT
           ELSE
               DISPLAY EQ-FIRST EQ-LAST
           END-IF
           MOVE 0 TO LS-COUNT
           IF EQ-KIND = 'ALL'
               EXEC CICS LINK PROGRAM('WHOLE') COMMAREA(LISTING)
                   LENGTH(13) END-EXEC
               EXEC CICS LINK PROGRAM('BARE') COMMAREA(LISTING) END-EXEC
           ELSE
               EXEC CICS LINK PROGRAM('PART') COMMAREA(LISTING)
                   LENGTH(LENGTH OF LISTING) END-EXEC
           END-IF
           IF LS-COUNT > 0
               IF LS-NAME(1) = 'BOLT'
                   DISPLAY 'BOLT'
               END-IF
           END-IF
           EXEC CICS RETURN END-EXEC.
