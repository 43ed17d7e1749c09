       IDENTIFICATION DIVISION.
       PROGRAM-ID. STATEMNT.
       ENVIRONMENT DIVISION.
       INPUT-OUTPUT SECTION.
       FILE-CONTROL.
           SELECT ITEMS ASSIGN TO UT-S-ITEMIN.
           SELECT NOTES ASSIGN TO NOTEOUT.
           SELECT SLOTS ASSIGN TO SLOTOUT
               ORGANIZATION RELATIVE ACCESS RANDOM RELATIVE KEY SLOT.
           SELECT BY-NAME ASSIGN TO NAMEOUT
               ORGANIZATION INDEXED ACCESS RANDOM RECORD KEY N-NAME.
           SELECT PAPER ASSIGN TO PRINTOUT.
       DATA DIVISION.
       FILE SECTION.
       FD  ITEMS.
       01  ITEM.
           05  I-NAME              PIC X(2).
           05  I-AMOUNT            PIC S9(3).
           05  I-SLOT              PIC 9.
       FD  NOTES RECORDING MODE V.
       01  SHORT-NOTE.
           05  S-NAME              PIC X(2).
       01  LONG-NOTE.
           05  L-NAME              PIC X(2).
           05  L-AMOUNT            PIC S9(3) COMP-3.
       FD  SLOTS.
       01  SLOT-RECORD.
           05  R-NAME              PIC X(2).
       FD  BY-NAME.
       01  NAME-RECORD.
           05  N-NAME              PIC X(2).
           05  N-AMOUNT            PIC S9(3).
       FD  PAPER.
       01  PRINT-LINE              PIC X(8).
       WORKING-STORAGE SECTION.
       01  SLOT                    PIC 9.
       01  CARD                    PIC X(8).
       01  DONE                    PIC X VALUE 'N'.
       01  TODAY                   PIC X(6).
       01  ABEND-CODE              PIC S9(9) COMP VALUE 77.
       01  TIMING                  PIC S9(9) COMP VALUE 0.
       LINKAGE SECTION.
       01  PARM.
           05  PARM-LENGTH         PIC S9(4) COMP.
           05  PARM-TEXT           PIC X(4).
       PROCEDURE DIVISION USING PARM.
           ACCEPT CARD
           ACCEPT TODAY FROM DATE
           IF PARM-LENGTH > 0
               DISPLAY TODAY ' ' PARM-TEXT
           END-IF
           OPEN INPUT ITEMS OUTPUT NOTES SLOTS BY-NAME PAPER
           WRITE PRINT-LINE FROM CARD AFTER PAGE
           PERFORM UNTIL DONE = 'Y'
               READ ITEMS AT END MOVE 'Y' TO DONE
                   NOT AT END PERFORM ONE-ITEM
               END-READ
           END-PERFORM
           CLOSE ITEMS NOTES SLOTS BY-NAME PAPER
           GOBACK.
       ONE-ITEM.
           IF I-SLOT = 0
               CALL 'CEE3ABD' USING ABEND-CODE TIMING
           END-IF
           MOVE I-NAME TO L-NAME R-NAME N-NAME PRINT-LINE
           MOVE I-AMOUNT TO N-AMOUNT
           MOVE I-SLOT TO SLOT
           IF I-AMOUNT < 0
               MOVE I-AMOUNT TO L-AMOUNT
               WRITE LONG-NOTE
               MOVE 8 TO RETURN-CODE
           ELSE
               WRITE SHORT-NOTE
           END-IF
           WRITE SLOT-RECORD
           WRITE NAME-RECORD
           WRITE PRINT-LINE AFTER 2.
