       CBL SSRANGE
       IDENTIFICATION DIVISION.
       PROGRAM-ID. CHECKS.
      * page: Language Environment Runtime Messages, program interruption codes,
      * ibm.com/support/knowledgecenter/en/SSLTBW_2.1.0/com.ibm.zos.v2r1.ceea200/piacrc.htm
      * given: {"EIBCALEN": 4, "N": 0}
      * ibm: {"$abend": "ASRA"}
      * given: {"EIBCALEN": 4, "N": {"hex": "40"}}
      * ibm: {"$abend": "ASRA"}
      * given: {"EIBCALEN": 4, "N": 4}
      * ibm: {"$abend": "4038"}
       DATA DIVISION.
       LINKAGE SECTION.
       01  DFHCOMMAREA.
           05  N PIC S9 COMP-3.
           05  T PIC 9 OCCURS 3.
       PROCEDURE DIVISION.
           COMPUTE T(N) = 4 / N
           EXEC CICS RETURN END-EXEC.
