       IDENTIFICATION DIVISION.
       PROGRAM-ID. FLOATS.
      * page: Programming Guide 6.4, Floating-point data and intermediate results, and
      * ibm.com/docs/en/cobol-zos/6.4.0?topic=conversions-precision
      * As a COMP-1, 0.1 is X'19999A' / 16 ** 6 = 0.10000002384, of which a MOVE keeps nine digits.
      * Short precision cuts 2 / 3 to X'AAAAAA' / 16 ** 6 = 0.666666627, and loses the 1 that is
      * added to 16 ** 6. A receiver that is no COMP-1 makes the precision long.
      * given: {"AMOUNT": "0.10"}
      * ibm: {"NINE": "0.100000024000", "THIRDS": "0.666666627000", "LOST": 0,
      *   "KEPT": 1, "BALANCED": "Y", "SAME": "N"}
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  A COMP-1.
       01  B COMP-1.
       01  C COMP-1.
       01  D COMP-2.
       LINKAGE SECTION.
       01  AREA-1.
           05  AMOUNT   PIC 9(3)V99.
           05  NINE     PIC 9V9(12).
           05  THIRDS   PIC 9V9(12).
           05  LOST     PIC 9.
           05  KEPT     PIC 9.
           05  BALANCED PIC X.
           05  SAME     PIC X.
       PROCEDURE DIVISION USING AREA-1.
           MOVE AMOUNT TO A D
           MOVE A TO NINE
           MOVE 'N' TO BALANCED SAME
           IF D - AMOUNT = 0 MOVE 'Y' TO BALANCED END-IF
           IF A = AMOUNT MOVE 'Y' TO SAME END-IF
           MOVE 2 TO A
           MOVE 3 TO B
           COMPUTE C = A / B
           MOVE C TO THIRDS
           MOVE 16777216 TO A
           MOVE 1 TO B
           COMPUTE C = A + B - A
           MOVE C TO LOST
           COMPUTE KEPT = A + B - A
           GOBACK.
