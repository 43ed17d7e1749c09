       CBL NODYNAM
       IDENTIFICATION DIVISION.
       PROGRAM-ID. CALLER.
      * page: Programming Guide 6.3, ibm.com/docs/en/SS6SG3_6.3.0/pg/concepts/cppgm28.html
      * CANCEL does not reset a program that is called statically. The INITIAL option resets one on
      * each call.
      * given: {}
      * ibm: {"KEPT": 2, "FRESH": 1}
      * gnucobol: {"KEPT": 1, "FRESH": 2}
       DATA DIVISION.
       LINKAGE SECTION.
       01  AREA-1.
           05  KEPT  PIC 9.
           05  FRESH PIC 9.
       PROCEDURE DIVISION USING AREA-1.
           CALL 'COUNT1' USING KEPT
           CANCEL 'COUNT1'
           CALL 'COUNT1' USING KEPT
           CALL 'COUNT2' USING FRESH
           CALL 'COUNT2' USING FRESH
           GOBACK.
       END PROGRAM CALLER.
       IDENTIFICATION DIVISION.
       PROGRAM-ID. COUNT1.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  CALLS PIC 9 VALUE 0.
       LINKAGE SECTION.
       01  N PIC 9.
       PROCEDURE DIVISION USING N.
           ADD 1 TO CALLS
           MOVE CALLS TO N
           GOBACK.
       END PROGRAM COUNT1.
       CBL INITIAL
       IDENTIFICATION DIVISION.
       PROGRAM-ID. COUNT2.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  CALLS PIC 9 VALUE 0.
       LINKAGE SECTION.
       01  N PIC 9.
       PROCEDURE DIVISION USING N.
           ADD 1 TO CALLS
           MOVE CALLS TO N
           GOBACK.
       END PROGRAM COUNT2.
