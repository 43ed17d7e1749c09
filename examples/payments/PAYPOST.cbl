       IDENTIFICATION DIVISION.
       PROGRAM-ID. PAYPOST.
      * POSTS THE DAY'S PAYMENTS TO THE LOAN MASTER. THE PARM HAS THE
      * BUSINESS DATE. ENDS WITH 4 IF A PAYMENT IS RETURNED.
       ENVIRONMENT DIVISION.
       INPUT-OUTPUT SECTION.
       FILE-CONTROL.
           SELECT PAYMENT-FILE ASSIGN TO PAYIN.
           SELECT LOAN-MASTER  ASSIGN TO LOANMST
               ORGANIZATION INDEXED ACCESS RANDOM
               RECORD KEY LN-NUMBER.
           SELECT RETURN-FILE  ASSIGN TO RETOUT.
       DATA DIVISION.
       FILE SECTION.
       FD  PAYMENT-FILE.
       01  PAYMENT-RECORD.
           05  PY-LOAN             PIC X(8).
           05  PY-AMOUNT           PIC S9(5)V99.
       FD  LOAN-MASTER.
       01  LOAN-RECORD.
           05  LN-NUMBER           PIC X(8).
           05  LN-BALANCE          PIC S9(7)V99 COMP-3.
           05  LN-LAST-PAID        PIC X(8).
       FD  RETURN-FILE.
       01  RETURN-RECORD.
           05  RT-LOAN             PIC X(8).
           05  RT-AMOUNT           PIC S9(5)V99.
           05  RT-REASON           PIC X(8).
       WORKING-STORAGE SECTION.
       01  WS-END                  PIC X VALUE 'N'.
       01  WS-POSTED               PIC 9(5) VALUE ZERO.
       LINKAGE SECTION.
       01  PARM-AREA.
           05  PARM-LENGTH         PIC S9(4) COMP.
           05  PARM-DATE           PIC X(8).
       PROCEDURE DIVISION USING PARM-AREA.
       0000-MAIN.
           OPEN INPUT PAYMENT-FILE I-O LOAN-MASTER OUTPUT RETURN-FILE
           PERFORM UNTIL WS-END = 'Y'
               READ PAYMENT-FILE
                   AT END MOVE 'Y' TO WS-END
                   NOT AT END PERFORM 1000-POST
               END-READ
           END-PERFORM
           CLOSE PAYMENT-FILE LOAN-MASTER RETURN-FILE
           DISPLAY 'POSTED ' WS-POSTED
           GOBACK.
       1000-POST.
           MOVE SPACES TO RT-REASON
           MOVE PY-LOAN TO LN-NUMBER
           READ LOAN-MASTER
               INVALID KEY MOVE 'NO LOAN' TO RT-REASON
               NOT INVALID KEY
                   IF PY-AMOUNT NOT > ZERO OR PY-AMOUNT > LN-BALANCE
                       MOVE 'AMOUNT' TO RT-REASON
                   END-IF
           END-READ
           IF RT-REASON = SPACES
               SUBTRACT PY-AMOUNT FROM LN-BALANCE
               MOVE PARM-DATE TO LN-LAST-PAID
               REWRITE LOAN-RECORD
               ADD 1 TO WS-POSTED
           ELSE
               MOVE PY-LOAN TO RT-LOAN
               MOVE PY-AMOUNT TO RT-AMOUNT
               WRITE RETURN-RECORD
               MOVE 4 TO RETURN-CODE
           END-IF.
