       IDENTIFICATION DIVISION.
       PROGRAM-ID. SLACK.
      * page: COBOL for Linux Language Reference, Slack bytes within
      *   records, ibm.com/docs/en/cobol-linux-x86/1.2
      *   ?topic=clause-slack-bytes-within-records
      * given: {}
      * ibm: {"PAIR-SIZE": 12, "LAST-AT": 8}
      * gnucobol: {"PAIR-SIZE": 16, "LAST-AT": 11}
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  PAIR.
           05  FILLER PIC X.
           05  FILLER PIC S9(18) COMP SYNC.
       01  ROWS-1.
           05  ROW-1 OCCURS 2.
               10  FILLER PIC X.
               10  FILLER PIC S9(9) COMP SYNC.
               10  LAST-BYTE PIC X.
       LINKAGE SECTION.
       01  RESULTS.
           05  PAIR-SIZE PIC 99.
           05  LAST-AT PIC 99.
       PROCEDURE DIVISION USING RESULTS.
           MOVE LENGTH OF PAIR TO PAIR-SIZE
           MOVE SPACES TO ROWS-1
           MOVE "*" TO LAST-BYTE(1)
           MOVE 0 TO LAST-AT
           INSPECT ROWS-1 TALLYING LAST-AT FOR CHARACTERS BEFORE "*"
           GOBACK.
