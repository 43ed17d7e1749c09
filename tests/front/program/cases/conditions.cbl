      * Abbreviations, condition names and EVALUATE, for each N.
       IDENTIFICATION DIVISION.
       PROGRAM-ID. CONDITNS.
       ENVIRONMENT DIVISION.
       CONFIGURATION SECTION.
       OBJECT-COMPUTER. ANY-ONE PROGRAM COLLATING SEQUENCE IS BACKWARD.
       SPECIAL-NAMES.
           ALPHABET BACKWARD IS 'C' THRU 'A' 'X' ALSO 'Y'
           CLASS ODD-DIGIT IS '1' '3' '5' THRU '5'
           UPSI-1 IS RERUN-SWITCH ON STATUS IS IS-RERUN.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  N PIC 9.
           88  SMALL VALUE 0 THRU 2 5.
           88  FOUR VALUE 4 WHEN SET TO FALSE IS 9.
       01  M PIC 9 VALUE 3.
       01  LETTER PIC X VALUE 'B'.
       01  R PIC X(14).
       PROCEDURE DIVISION.
           PERFORM VARYING N FROM 0 BY 1 UNTIL N > 6
               MOVE ALL '.' TO R
               IF N NOT = 1 OR 2 MOVE 'a' TO R(1:1) END-IF
               IF NOT N = 1 OR 2 MOVE 'b' TO R(2:1) END-IF
               IF N > 1 AND NOT M MOVE 'c' TO R(3:1) END-IF
               IF N = 0 OR > 2 AND NOT > 4 OR = 6
                   MOVE 'd' TO R(4:1)
               END-IF
               IF NOT (N < 2 OR 4) AND NOT SMALL
                   MOVE 'e' TO R(5:1)
               END-IF
               IF N = (1 OR M + 1) MOVE 'f' TO R(6:1) END-IF
               IF N - M IS NOT NEGATIVE MOVE 'g' TO R(7:1) END-IF
               IF N IS ODD-DIGIT MOVE 'h' TO R(8:1) END-IF
               EVALUATE N * 2 ALSO SMALL
                   WHEN 0 ALSO ANY
                   WHEN 12 ALSO FALSE MOVE 'i' TO R(9:1)
                   WHEN NOT 2 THRU 6 ALSO TRUE MOVE 'j' TO R(9:1)
                   WHEN M + 3 ALSO FALSE MOVE 'k' TO R(9:1)
               END-EVALUATE
               EVALUATE FALSE
                   WHEN N > 1 MOVE 'l' TO R(10:1)
                   WHEN FOUR MOVE 'm' TO R(10:1)
                   WHEN OTHER MOVE 'n' TO R(10:1)
               END-EVALUATE
               DISPLAY N ' ' R
           END-PERFORM
           SET FOUR TO FALSE DISPLAY N
           SET SMALL TO TRUE DISPLAY N
           IF LETTER < 'A' AND > 'C' DISPLAY 'BACKWARD'.
           MOVE 'X' TO LETTER
           IF LETTER = 'Y' DISPLAY 'ALSO'.
           MOVE LOW-VALUE TO LETTER DISPLAY LETTER
           IF NOT IS-RERUN DISPLAY 'OFF'.
           SET RERUN-SWITCH TO ON
           IF IS-RERUN DISPLAY 'ON'.
           GOBACK.
