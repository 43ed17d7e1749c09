       IDENTIFICATION DIVISION.
       PROGRAM-ID. KEEPS.
       DATA DIVISION.
       LINKAGE SECTION.
       01  LK.
           05  N PIC 9.
           05  R PIC X.
       PROCEDURE DIVISION USING LK.
           IF N > 4 MOVE 'H' TO R END-IF
           GOBACK.
