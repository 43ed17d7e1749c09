       IDENTIFICATION DIVISION.
       PROGRAM-ID. COMMAS.
      * IBM's NUMVAL-C has a comma only between digits.
      * page: Language Reference, NUMVAL-C,
      *   ibm.com/support/knowledgecenter/en/SS6SG3_6.1.0
      *   /com.ibm.cobol61.ent.doc/PGandLR/ref/rlinfnvc.html
      * given: {"WRITTEN": "1,2.5"}
      * expect: {"FAULT-AT": 0}
      * given: {"WRITTEN": "1,,2"}
      * ibm: {"FAULT-AT": 3}
      * gnucobol: {"FAULT-AT": 0}
      * given: {"WRITTEN": "1234,"}
      * ibm: {"FAULT-AT": 6}
       DATA DIVISION.
       LINKAGE SECTION.
       01  RESULTS.
           05  WRITTEN PIC X(5).
           05  FAULT-AT PIC 9.
       PROCEDURE DIVISION USING RESULTS.
           COMPUTE FAULT-AT = FUNCTION TEST-NUMVAL-C(WRITTEN)
           GOBACK.
