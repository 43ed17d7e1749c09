       IDENTIFICATION DIVISION.
       PROGRAM-ID. CARRIED.
      *IBM carries 30 digits. The product of two 9(9)V9(9) items keeps
      *12 decimals, and that of two 9(18) items loses its high digits.
      * page: Programming Guide, appendix on intermediate results,
      *   ibm.com/support/knowledgecenter/SS6SG3_6.1.0
      *   /com.ibm.cobol61.ent.doc/PGandLR/concepts/cpinr02.html
      * working rule: high digits that do not fit are dropped.
      * given: {"A": "0.000000123", "B": "0.000004567",
      *   "WIDE": "100000000000000000"}
      * ibm: {"SMALL": "0.000000000", "LARGE": "0"}
      * gnucobol: {"SMALL": "0.000561741",
      *   "LARGE": "100000000000000000"}
       DATA DIVISION.
       LINKAGE SECTION.
       01  AREA-1.
           05  A PIC 9(9)V9(9).
           05  B PIC 9(9)V9(9).
           05  WIDE PIC 9(18).
           05  SMALL PIC 9V9(9).
           05  LARGE PIC 9(18).
       PROCEDURE DIVISION USING AREA-1.
           COMPUTE SMALL = A * B * 1000000000
           COMPUTE LARGE = WIDE * WIDE / WIDE
           GOBACK.
