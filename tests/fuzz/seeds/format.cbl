       CBL TRUNC(BIN),SQL('A(B)')
000100 IDENTIFICATION DIVISION.
       PROGRAM-ID. FORMAT.
       AUTHOR. IT'S A REMARK
           OF TWO LINES.
       SOURCE-COMPUTER. Z WITH DEBUGGING MODE.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       REPLACE LEADING ==WS-== BY ==L-== ==:T:== BY ==A B==.
       COPY SQLCA REPLACING C (1) BY D OF E TRAILING ==ID== BY ====.
       COPY 'LOST' OF LIB.
       01 WS-A PIC X(70) VALUE 'é
      -    'B'.
       >>DEFINE N AS 2
       >>IF N > 1
       01 B PIC Z,ZZ9.99- VALUE -1.5E+2 *> NOTE
       >>ELSE
           EJECT
       >>END-IF
       PROCEDURE DIVISION.
       ONE. DISP
      -    LAY X'C1' N'A' Z'' 'A' & 'B' H'1A'
      D	DISPLAY 1
       TWO. EXEC SQL INCLUDE LOST END-EXEC.
