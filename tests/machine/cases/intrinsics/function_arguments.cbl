       IDENTIFICATION DIVISION.
       PROGRAM-ID. ARGUMENT.
      *A quotient in an argument is not cut to its operands' decimals.
      * working rule: it has the dmax of the statement and of all the
      *   arguments.
      * given: {"N": 9}
      * expect: {"ROOT": "1.1339", "TOTAL": "6.5000"}
       DATA DIVISION.
       LINKAGE SECTION.
       01  AREA-1.
           05  N PIC 9.
           05  ROOT PIC 9V9(4).
           05  TOTAL PIC 9V9(4).
       PROCEDURE DIVISION USING AREA-1.
           COMPUTE ROOT ROUNDED = FUNCTION SQRT(N / 7)
           COMPUTE TOTAL = FUNCTION SUM(2, N / 2)
           GOBACK.
