       IDENTIFICATION DIVISION.
       PROGRAM-ID. PLAIN.
       DATA DIVISION.
       LINKAGE SECTION.
       01  LK.
           05  N PIC 9.
           05  R PIC X.
       PROCEDURE DIVISION USING LK.
           IF N > 4 MOVE 'H' TO R ELSE MOVE 'L' TO R END-IF
           GOBACK.
