       IDENTIFICATION DIVISION.
       PROGRAM-ID. INTERMED.
      *IBM cuts an inner quotient; GnuCOBOL keeps 38 more places.
      * page: Programming Guide, appendix on intermediate results,
      *   ibm.com/support/knowledgecenter/SS6SG3_6.1.0
      *   /com.ibm.cobol61.ent.doc/PGandLR/concepts/cpinr02.html
      * page: Language Reference, ROUNDED phrase,
      *   ibm.com/docs/en/cobol-zos/6.3?topic=operations-rounded-phrase
      * page: ILE COBOL Language Reference, on the order of operators,
      *   ibm.com/docs/ssw_ibm_i_74/rzase/arithex.htm
      * working rule: only the receiver's decimals gain a place for
      *   ROUNDED, and the operands of a compound divisor count toward
      *   dmax.
      * given: {}
      * expect: {"MONTHLY": "4.38", "PLAIN-1": "18.50",
      *   "PLAIN-2": "385.00"}
      * ibm: {"HALVED": 6, "LEAP": 2020, "TWELFTHS": "999.96",
      *   "THIRDS": "66.00", "THIRDS-UP": "66.60", "INNER": "4.30",
      *   "TOWER": 64, "FLOATED": 29, "IS-THREE": "Y", "IS-LEAP": "N"}
      * gnucobol: {"HALVED": 7, "LEAP": 2023, "TWELFTHS": "999.99",
      *   "THIRDS": "66.66", "THIRDS-UP": "66.67", "INNER": "4.38",
      *   "TOWER": 512, "FLOATED": 28, "IS-THREE": "N", "IS-LEAP": "Y"}
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  N2 PIC 9 VALUE 2.
       01  N3 PIC 9 VALUE 3.
       01  N7 PIC 9 VALUE 7.
       01  N10 PIC 99 VALUE 10.
       01  N100 PIC 999 VALUE 100.
       01  A PIC 99V99 VALUE 10.
       01  AMT PIC 9(4)V99 VALUE 1000.
       01  RATE PIC V9(4) VALUE .0525.
       01  YR PIC 9(4) VALUE 2023.
       01  F COMP-2 VALUE 0.29.
       LINKAGE SECTION.
       01  RESULTS.
           05  HALVED PIC 9(4).
           05  LEAP PIC 9(4).
           05  TWELFTHS PIC 9(4)V99.
           05  THIRDS PIC 9(4)V99.
           05  THIRDS-UP PIC 9(4)V99.
           05  INNER PIC 9(4)V99.
           05  MONTHLY PIC 9(4)V99.
           05  PLAIN-1 PIC 9(4)V99.
           05  PLAIN-2 PIC 9(4)V99.
           05  TOWER PIC 9(4).
           05  FLOATED PIC 9(4).
           05  IS-THREE PIC X.
           05  IS-LEAP PIC X.
       PROCEDURE DIVISION USING RESULTS.
           COMPUTE HALVED = N7 / N2 * N2
           COMPUTE LEAP = YR / 4 * 4
           COMPUTE TWELFTHS = AMT / 12 * 12
           COMPUTE THIRDS = N2 / N3 * N100
           COMPUTE THIRDS-UP ROUNDED = N2 / N3 * N100
           COMPUTE INNER ROUNDED = AMT * (RATE / 12)
           COMPUTE MONTHLY ROUNDED = AMT * RATE / 12
           COMPUTE PLAIN-1 = N10 - 1.5 + N10
           COMPUTE PLAIN-2 = (N10 + 365) + A
           COMPUTE TOWER = 2 ** 3 ** 2
           COMPUTE FLOATED = F * 100
           MOVE "N" TO IS-THREE IS-LEAP
           IF N7 / N2 = N3 MOVE "Y" TO IS-THREE END-IF
           IF YR / 4 * 4 = YR MOVE "Y" TO IS-LEAP END-IF
           GOBACK.
