       IDENTIFICATION DIVISION.
       PROGRAM-ID. TWOWAYS.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  ROOT      PIC S9(5)V9(4).
       LINKAGE SECTION.
       01  REC.
           05  KIND    PIC X.
           05  AMOUNT  PIC 9(5).
           05  FLAG    PIC X.
           05  RESULT  PIC X.
       PROCEDURE DIVISION USING REC.
       MAIN.
           MOVE 'N' TO RESULT
           COMPUTE ROOT = FUNCTION SQRT(AMOUNT)
           IF KIND = 'A'
               IF ROOT = 1.5 GO TO RARE END-IF
           ELSE
               IF ROOT = 2.5 GO TO RARE END-IF
           END-IF
           GOBACK.
       RARE.
           IF FLAG = 'Q' MOVE 'Y' TO RESULT.
           GOBACK.
