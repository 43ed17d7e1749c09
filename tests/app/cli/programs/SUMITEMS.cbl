       IDENTIFICATION DIVISION.
       PROGRAM-ID. SUMITEMS.
       ENVIRONMENT DIVISION.
       INPUT-OUTPUT SECTION.
       FILE-CONTROL.
           SELECT ITEMS ASSIGN TO ITEMS FILE STATUS IS ITEM-STATUS.
       DATA DIVISION.
       FILE SECTION.
       FD  ITEMS.
       01  ITEM.
           05  AMOUNT       PIC S9(5)V99.
       WORKING-STORAGE SECTION.
       01  ITEM-STATUS      PIC XX.
       01  TOTAL            PIC 9(4)V99 VALUE ZERO.
       01  SHOWN            PIC ZZZ9.99.
       01  ABEND-CODE       PIC S9(9) COMP VALUE 77.
       01  TIMING           PIC S9(9) COMP VALUE 0.
       PROCEDURE DIVISION.
           OPEN INPUT ITEMS
           IF ITEM-STATUS NOT = '00'
               CALL 'CEE3ABD' USING ABEND-CODE TIMING
           END-IF
           READ ITEMS
           PERFORM UNTIL ITEM-STATUS NOT = '00'
               IF AMOUNT < 0
                   CALL 'CEE3ABD' USING ABEND-CODE TIMING
               END-IF
               ADD AMOUNT TO TOTAL
               READ ITEMS
           END-PERFORM
      * The quarterly tally must not be negative.
           IF TOTAL < 0
               DISPLAY 'BELOW ZERO'
           END-IF
           MOVE TOTAL TO SHOWN
           DISPLAY 'TOTAL ' SHOWN
           STOP RUN.
