       IDENTIFICATION DIVISION.
       PROGRAM-ID. DATES.
       DATA DIVISION.
       LINKAGE SECTION.
       01  REQUEST.
           05  OPENED      PIC 9(8).
           05  RENEWED     PIC X(10).
           05  DEPOSIT     PIC 9(5)V99.
       01  REPLY.
           05  DAYS-OPEN   PIC S9(7).
           05  TARIFF      PIC X(3).
           05  RENEWED-IN  PIC XX.
           05  BONUS       PIC 9(5)V99.
       PROCEDURE DIVISION USING REQUEST REPLY.
           COMPUTE DAYS-OPEN = FUNCTION INTEGER-OF-DATE (20250101)
                             - FUNCTION INTEGER-OF-DATE (OPENED)
           IF OPENED < 20200301
               MOVE 'OLD' TO TARIFF
           ELSE
               MOVE 'NEW' TO TARIFF
           END-IF
           MOVE RENEWED (4:2) TO RENEWED-IN
           IF DEPOSIT > 50000
               MOVE 100 TO BONUS
           ELSE
               MOVE DEPOSIT TO BONUS
           END-IF
           GOBACK.
