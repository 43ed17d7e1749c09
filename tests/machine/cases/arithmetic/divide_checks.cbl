       IDENTIFICATION DIVISION.
       PROGRAM-ID. DIVIDES.
      * page: Language Environment Runtime Messages, program interruption codes,
      * ibm.com/support/knowledgecenter/en/SSLTBW_2.1.0/com.ibm.zos.v2r1.ceea200/piacrc.htm
      * given: {"KIND": "B"}
      * ibm: {"$abend": "S0C9"}
      * given: {"KIND": "P"}
      * ibm: {"$abend": "S0CB"}
      * given: {"KIND": "F"}
      * ibm: {"$abend": "S0CF"}
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  B PIC S9(4) COMP VALUE 0.
       01  P PIC S9(5) COMP-3 VALUE 0.
       01  F COMP-2 VALUE 0.
       LINKAGE SECTION.
       01  AREA-1.
           05  KIND PIC X.
           05  Q    PIC S9(8) COMP.
       PROCEDURE DIVISION USING AREA-1.
           EVALUATE KIND
               WHEN 'B' DIVIDE B INTO Q
               WHEN 'P' DIVIDE P INTO Q
               WHEN 'F' DIVIDE F INTO Q
           END-EVALUATE
           GOBACK.
