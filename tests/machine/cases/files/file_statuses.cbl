       IDENTIFICATION DIVISION.
       PROGRAM-ID. STATUSES.
      * Where IBM's manual and GnuCOBOL part. IBM orders keys in EBCDIC, says 02 while the next
      * record has the same alternate key, and has no next record after a READ that found none.
      * page: COBOL for OS/390 Language Reference, Status key values
      * page: Programming Guide 4.1, Handling errors in QSAM files
      * working rule: the position that a failed READ leaves undefined
      *   gives the next READ the status 46.
      * given: {"$files": {"PARTS": [{"PART-ID": "1", "KIND": "K"}, {"PART-ID": "A", "KIND": "K"}]}}
      * ibm: {"$display": ["FIRST A", "02 A", "00 1", "23", "46"]}
      * gnucobol: {"$display": ["FIRST 1", "00 1", "00 A", "23", "10"]}
      * A failure that no FILE STATUS, phrase or declarative takes ends the run.
      * given: {"$files": {"PARTS": [{"PART-ID": "1"}]}, "$replies": {"OPEN LOG": [{"status": "35"}]}}
      * expect: {"$abend": "U4038", "$display": []}
      * A request that fails changes nothing, and takes neither phrase.
      * given: {"$replies": {"WRITE PARTS": [{"status": "30"}]}}
      * expect: {"$display": ["30"], "$files": {"PARTS": []}, "$written": {"PARTS": []}}
      * given: {}
      * expect: {"$display": ["ADDED", "00"],
      *    "$written": {"PARTS": [{"$verb": "WRITE", "PART-ID": "N", "KIND": "E"}]},
      *    "$files": {"PARTS": [{"PART-ID": "N", "KIND": "E"}]}}
      * given: {"$files": {"PARTS": [{"PART-ID": "1"}, {"PART-ID": "1"}]}}
      * expect: {"$error": "have the same PART-ID"}
       ENVIRONMENT DIVISION.
       INPUT-OUTPUT SECTION.
       FILE-CONTROL.
           SELECT PARTS ASSIGN TO PARTS ORGANIZATION INDEXED
               ACCESS DYNAMIC RECORD KEY PART-ID FILE STATUS FS
               ALTERNATE RECORD KEY KIND WITH DUPLICATES.
           SELECT LOG ASSIGN TO LOG.
       DATA DIVISION.
       FILE SECTION.
       FD  PARTS.
       01  PART.
           05  PART-ID PIC X.
           05  KIND PIC X.
       FD  LOG.
       01  LOG-LINE PIC X.
       WORKING-STORAGE SECTION.
       01  FS PIC XX.
       PROCEDURE DIVISION.
           OPEN I-O PARTS INPUT LOG
           READ PARTS NEXT AT END
               WRITE PART FROM 'NE' INVALID KEY DISPLAY 'TAKEN'
                   NOT INVALID KEY DISPLAY 'ADDED' END-WRITE
               DISPLAY FS
               GOBACK
           END-READ
           DISPLAY 'FIRST ' PART-ID
           READ PARTS KEY KIND
           DISPLAY FS ' ' PART-ID
           READ PARTS NEXT
           DISPLAY FS ' ' PART-ID
           MOVE '?' TO KIND
           READ PARTS KEY KIND
           DISPLAY FS
           READ PARTS NEXT
           DISPLAY FS
           GOBACK.
