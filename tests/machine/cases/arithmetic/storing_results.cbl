       IDENTIFICATION DIVISION.
       PROGRAM-ID. STORING.
      * page: ILE COBOL Language Reference, SIZE ERROR phrases, and
      *   DIVIDE
      * page: Programming Guide, TRUNC,
      *   ibm.com/support/knowledgecenter/SS6SG3_6.3.0/pg/ui/up4060.html
      * page: APAR PH53882, on 0 ** 0,
      *   ibm.com/support/pages/apar/PH53882
      * working rule: an unsigned item takes the absolute value, and
      *   REMAINDER goes by the quotient before it is rounded.
      * given: {"KEPT": 7, "QUOTIENT-3": 1, "REST-3": 9}
      * expect: {"AWAY": -3, "KEPT": 7, "DROPPED": 0, "UNSIGNED-1": 2,
      *   "POWER-1": 1, "QUOTIENT-1": "6.7", "REST-1": "0.2",
      *   "REST-2": -1, "QUOTIENT-3": 1, "BY-PICTURE": 3456,
      *   "BY-BYTES": -7616, "ERRORS": 2}
      * ibm: {"REST-3": 9, "NATIVE-1": 9999, "WRAPPED": 2}
      * gnucobol: {"REST-3": 1, "NATIVE-1": 10000, "WRAPPED": 65534}
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  N0 PIC 9 VALUE 0.
       01  BIG PIC 9(6) VALUE 123456.
       LINKAGE SECTION.
       01  RESULTS.
           05  AWAY PIC S9.
           05  KEPT PIC 99.
           05  DROPPED PIC 99.
           05  UNSIGNED-1 PIC 99.
           05  POWER-1 PIC 9.
           05  QUOTIENT-1 PIC 9V9.
           05  REST-1 PIC 9V9.
           05  QUOTIENT-2 PIC S9.
           05  REST-2 PIC S9.
           05  QUOTIENT-3 PIC 9.
           05  REST-3 PIC 9.
           05  BY-PICTURE PIC S9(4) COMP.
           05  BY-BYTES PIC S9(4) COMP-5.
           05  NATIVE-1 PIC S9(4) COMP-5.
           05  WRAPPED PIC 9(4) COMP-5.
           05  ERRORS PIC 9.
       PROCEDURE DIVISION USING RESULTS.
           MOVE 0 TO ERRORS
           COMPUTE AWAY ROUNDED = -2.5
           COMPUTE KEPT ROUNDED = 99.5
               ON SIZE ERROR ADD 1 TO ERRORS END-COMPUTE
           COMPUTE DROPPED ROUNDED = 99.5
           SUBTRACT 5 FROM 3 GIVING UNSIGNED-1
           COMPUTE POWER-1 = N0 ** N0
           DIVIDE 20 BY 3 GIVING QUOTIENT-1 ROUNDED REMAINDER REST-1
           DIVIDE -7 BY 2 GIVING QUOTIENT-2 REMAINDER REST-2
           DIVIDE 100 BY 3 GIVING QUOTIENT-3 REMAINDER REST-3
               ON SIZE ERROR ADD 1 TO ERRORS END-DIVIDE
           MOVE BIG TO BY-PICTURE BY-BYTES
           MOVE 9999 TO NATIVE-1
           ADD 1 TO NATIVE-1 ON SIZE ERROR CONTINUE END-ADD
           MOVE 3 TO WRAPPED
           SUBTRACT 5 FROM WRAPPED
           GOBACK.
