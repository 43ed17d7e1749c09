       CBL CMPR2
       IDENTIFICATION DIVISION.
       PROGRAM-ID. OLDRULES.
      * given: {"N": 5}
      * ibm: {"$error": "the compiler option CMPR2, which is not modelled"}
      * gnucobol: {"N": 6}
       DATA DIVISION.
       LINKAGE SECTION.
       01  N PIC 99.
       PROCEDURE DIVISION USING N.
           ADD 1 TO N
           GOBACK.
