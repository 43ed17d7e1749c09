       IDENTIFICATION DIVISION.
       PROGRAM-ID. INNERDIV.
      * page: APAR PI79742, ibm.com/support/pages/node/3451731
      * given: {"N": 1, "D": 0, "I": 9}
      * ibm: {"$abend": "S0CB"}
      * gnucobol: {"I": 9}
       DATA DIVISION.
       LINKAGE SECTION.
       01  AREA-1.
           05  N PIC 9.
           05  D PIC 9.
           05  I PIC 99.
       PROCEDURE DIVISION USING AREA-1.
           COMPUTE I = 5 + N / D
           GOBACK.
