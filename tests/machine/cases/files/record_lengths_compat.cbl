       CBL VLR(COMPAT)
       IDENTIFICATION DIVISION.
       PROGRAM-ID. COMPAT.
      * VLR(COMPAT) holds a record to the RECORD clause alone.
      * page: Programming Guide, VLR,
      *   ibm.com/docs/en/cobol-zos/6.4.0?topic=options-vlr
      * given: {"$files": {"FEED": ["ABC"]}}
      * expect: {"$display": ["00"]}
      * given: {"$files": {"FEED": ["ABCDEFGH"]}}
      * expect: {"$display": ["00"]}
      * working rule: a record that breaks that clause still gets 04.
      * given: {"$files": {"FEED": ["A"]}}
      * ibm: {"$display": ["04"]}
       ENVIRONMENT DIVISION.
       INPUT-OUTPUT SECTION.
       FILE-CONTROL.
           SELECT FEED ASSIGN TO FEED FILE STATUS FS.
       DATA DIVISION.
       FILE SECTION.
       FD  FEED RECORD VARYING FROM 2 TO 8.
       01  F-SHORT PIC X(4).
       01  F-LONG PIC X(6).
       WORKING-STORAGE SECTION.
       01  FS PIC XX.
       PROCEDURE DIVISION.
           OPEN INPUT FEED
           READ FEED
           DISPLAY FS
           GOBACK.
