      * Every way to transfer control leaves a mark in TRAIL.
       IDENTIFICATION DIVISION.
       PROGRAM-ID. CONTROLS.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  TRAIL PIC X(60).
       01  AT-END PIC 99 VALUE 1.
       01  MARK PIC X.
       01  I PIC 9.
       01  J PIC 9.
       01  K PIC 9.
       PROCEDURE DIVISION.
       MAIN-LINE SECTION.
       LOOPS.
           PERFORM VARYING I FROM 1 BY 1 UNTIL I > 2
                   AFTER J FROM I BY 1 UNTIL J > 2
                   AFTER K FROM J BY 2 UNTIL K > 3
               DISPLAY 'BEFORE ' I J K
           END-PERFORM
           DISPLAY 'LEFT ' I J
           PERFORM SHOW WITH TEST AFTER
               VARYING I FROM 1 BY 1 UNTIL I = 2
               AFTER J FROM 3 BY -1 UNTIL J <= I
           MOVE 3 TO K
           PERFORM K TIMES ADD 1 TO K END-PERFORM
           PERFORM 0 TIMES ADD 1 TO K END-PERFORM
           PERFORM SHOW WITH TEST AFTER UNTIL K > 0
           PERFORM VARYING I FROM 1 BY 1 UNTIL I > 8
               IF I = 2 EXIT PERFORM CYCLE END-IF
               IF I = 4 EXIT PERFORM END-IF
               PERFORM SHOW
           END-PERFORM.
       JUMPS.
           IF I = 4 NEXT SENTENCE END-IF
           MOVE 'x' TO MARK PERFORM NOTE-MARK.
           PERFORM CHOOSE THRU CHOSEN
               VARYING I FROM 0 BY 1 UNTIL I > 3
           PERFORM GATE THRU CHOSEN
           ALTER GATE TO PROCEED TO SECOND-WAY
           PERFORM GATE THRU CHOSEN
           PERFORM EARLY
           PERFORM LEAVE-EARLY OF EARLY
           DISPLAY TRAIL
           GOBACK.
       SHOW.
           DISPLAY 'SHOW ' I J K.
       NOTE-MARK.
           STRING MARK DELIMITED SIZE INTO TRAIL POINTER AT-END.
       CHOOSE.
           GO TO FIRST-WAY SECOND-WAY DEPENDING ON I
           MOVE 'n' TO MARK PERFORM NOTE-MARK
           GO TO CHOSEN.
       GATE.
           GO TO FIRST-WAY.
       FIRST-WAY.
           MOVE '1' TO MARK PERFORM NOTE-MARK.
       SECOND-WAY.
           MOVE '2' TO MARK PERFORM NOTE-MARK.
       CHOSEN.
           EXIT.
       EARLY SECTION.
           MOVE 's' TO MARK PERFORM NOTE-MARK.
       LEAVE-EARLY.
           MOVE 'p' TO MARK PERFORM NOTE-MARK
           IF I > 0 EXIT PARAGRAPH END-IF
           MOVE 'x' TO MARK PERFORM NOTE-MARK.
       LEAVE-SECTION.
           IF I > 0 EXIT SECTION.
       NEVER.
           MOVE 'x' TO MARK PERFORM NOTE-MARK.
