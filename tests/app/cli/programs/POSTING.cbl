       IDENTIFICATION DIVISION.
       PROGRAM-ID. POSTING.
       ENVIRONMENT DIVISION.
       INPUT-OUTPUT SECTION.
       FILE-CONTROL.
           SELECT INF ASSIGN TO INDD FILE STATUS FS.
       DATA DIVISION.
       FILE SECTION.
       FD INF.
       01 IR.
          05 I-AMT PIC 9(4).
       WORKING-STORAGE SECTION.
       01 FS PIC XX.
       01 FEE PIC 9(4).
       PROCEDURE DIVISION.
           OPEN INPUT INF
           IF FS = '00'
              CONTINUE
           ELSE
              DISPLAY 'OPEN FAILED'
              MOVE 16 TO RETURN-CODE
              STOP RUN
           END-IF
           MOVE ZERO TO I-AMT
           READ INF AT END STOP RUN END-READ
           IF I-AMT IS NOT NUMERIC
              DISPLAY 'BAD AMOUNT'
              STOP RUN
           END-IF
           IF I-AMT > 100
              COMPUTE FEE = I-AMT * 2
           ELSE
              MOVE 5 TO FEE
           END-IF
           DISPLAY 'FEE ' FEE
           STOP RUN.
