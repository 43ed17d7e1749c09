       IDENTIFICATION DIVISION.
       PROGRAM-ID. EXTENDED.
      *Only ARITH(EXTEND) compiles 31 digits, and it carries them all.
      * page: Programming Guide, appendix on intermediate results,
      *   ibm.com/support/knowledgecenter/SS6SG3_6.1.0
      *   /com.ibm.cobol61.ent.doc/PGandLR/concepts/cpinr02.html
      * given: {"WIDE": "9000000000000000000000000000001"}
      * expect: {"RESULT": "9000000000000000000000000000002"}
       DATA DIVISION.
       LINKAGE SECTION.
       01  RESULTS.
           05  WIDE PIC 9(31).
           05  RESULT PIC 9(31).
       PROCEDURE DIVISION USING RESULTS.
           COMPUTE RESULT = WIDE + 1
           GOBACK.
