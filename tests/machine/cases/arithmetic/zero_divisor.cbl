       IDENTIFICATION DIVISION.
       PROGRAM-ID. ZERODIV.
      * page: APAR PI79742, ibm.com/support/pages/node/3451731
      * given: {"N": 7, "D": 2, "Q": 9}
      * expect: {"Q": 3}
      * given: {"N": 7, "D": 0, "Q": 9}
      * ibm: {"$abend": "S0CB"}
      * gnucobol: {"Q": 9}
       DATA DIVISION.
       LINKAGE SECTION.
       01  AREA-1.
           05  N PIC 99.
           05  D PIC 99.
           05  Q PIC 99.
       PROCEDURE DIVISION USING AREA-1.
           COMPUTE Q = N / D
           GOBACK.
