       IDENTIFICATION DIVISION.
       PROGRAM-ID. UNSET.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  CALLER          PIC X(8).
       LINKAGE SECTION.
       01  ACTION          PIC X.
       01  RESULT          PIC 9.
       PROCEDURE DIVISION USING ACTION RESULT.
           MOVE 0 TO RESULT
           IF ACTION = 'W' AND CALLER NOT = 'MAINMENU'
               MOVE 1 TO RESULT
           END-IF
           IF ACTION = 'B' AND CALLER = SPACES
               MOVE 2 TO RESULT
           END-IF
           GOBACK.
