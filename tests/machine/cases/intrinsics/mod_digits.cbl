       IDENTIFICATION DIVISION.
       PROGRAM-ID. MODDIGIT.
      * page: Programming Guide 6.4, appendix A, pp. 798-799: MOD has the digits of the shorter argument
      * given: {"N": -1}
      * ibm: {"R": 9}
      * gnucobol: {"R": 99}
      * given: {"N": 7}
      * expect: {"R": 7}
       DATA DIVISION.
       LINKAGE SECTION.
       01  AREA-1.
           05  N PIC S9.
           05  R PIC 999.
       PROCEDURE DIVISION USING AREA-1.
           COMPUTE R = FUNCTION MOD(N, 100)
           GOBACK.
