       IDENTIFICATION DIVISION.
       PROGRAM-ID. SHORT.
      * Records that are shorter than their files say.
       ENVIRONMENT DIVISION.
       INPUT-OUTPUT SECTION.
       FILE-CONTROL.
           SELECT PRINTED ASSIGN TO PRINTED.
           SELECT TOTALS ASSIGN TO TOTALS.
           SELECT COUNTS ASSIGN TO COUNTS ORGANIZATION INDEXED
               ACCESS RANDOM RECORD KEY CR-KIND.
       DATA DIVISION.
       FILE SECTION.
       FD  PRINTED RECORD CONTAINS 20 CHARACTERS.
       01  PRINT-LINE.
           05  PL-LABEL        PIC X(6).
           05  PL-AMOUNT       PIC ZZ9.
       FD  TOTALS RECORD CONTAINS 8 CHARACTERS.
       01  TOTAL-RECORD.
           05  TR-KIND         PIC XX.
           05  TR-AMOUNT       PIC 999.
       FD  COUNTS RECORD CONTAINS 8 CHARACTERS.
       01  COUNT-RECORD.
           05  CR-KIND         PIC XX.
           05  CR-COUNT        PIC 999.
       LINKAGE SECTION.
       01  LK-AMOUNT           PIC 999.
       PROCEDURE DIVISION USING LK-AMOUNT.
           OPEN OUTPUT PRINTED TOTALS
           IF LK-AMOUNT > 500
               MOVE 'HI' TO TR-KIND
               MOVE LK-AMOUNT TO TR-AMOUNT
               WRITE TOTAL-RECORD
           ELSE
               MOVE 'AMOUNT' TO PL-LABEL
               MOVE LK-AMOUNT TO PL-AMOUNT
               WRITE PRINT-LINE AFTER ADVANCING 1 LINE
           END-IF
           CLOSE PRINTED TOTALS
           OPEN I-O COUNTS
           MOVE 'LO' TO CR-KIND
           READ COUNTS
               INVALID KEY CONTINUE
               NOT INVALID KEY
                   ADD 1 TO CR-COUNT
                   REWRITE COUNT-RECORD
           END-READ
           CLOSE COUNTS
           GOBACK.
