       IDENTIFICATION DIVISION.
       PROGRAM-ID. AREAS.
      * Under IBM a record area is unset after a READ that fails, and a
      * sequential file's after WRITE. An unset output has no value.
      * page: Language Reference, READ statement notes,
      *   ibm.com/docs/en/cobol-zos/6.4.0?topic=statement-read-notes
      * page: Language Reference 6.2, WRITE for sequential files
      * working rule: the keys of an indexed file stay as they were.
      * given: {"$files": {"FEED": ["F"],
      *   "PARTS": [{"PART-ID": "1", "KIND": "K"}]}}
      * ibm: {"$written": {"NOTES": [{"FOUND": "K", "SOUGHT": "2"}],
      *   "LOG": ["L"]}}
      * gnucobol: {"$written": {"NOTES": [{"FOUND": "K", "SOUGHT": "2",
      *   "NOT-FOUND": "K", "AT-END": "F", "WRITTEN": "L"}],
      *   "LOG": ["L"]}}
       ENVIRONMENT DIVISION.
       INPUT-OUTPUT SECTION.
       FILE-CONTROL.
           SELECT PARTS ASSIGN TO PARTS ORGANIZATION INDEXED
               ACCESS RANDOM RECORD KEY PART-ID FILE STATUS FS.
           SELECT FEED ASSIGN TO FEED FILE STATUS FS.
           SELECT LOG ASSIGN TO LOG.
           SELECT NOTES ASSIGN TO NOTES.
       DATA DIVISION.
       FILE SECTION.
       FD  PARTS.
       01  PART.
           05  PART-ID PIC X.
           05  KIND PIC X.
       FD  FEED.
       01  FEED-LINE PIC X.
       FD  LOG.
       01  LOG-LINE PIC X.
       FD  NOTES.
       01  NOTE-1.
           05  FOUND PIC X.
           05  SOUGHT PIC X.
           05  NOT-FOUND PIC X.
           05  AT-END PIC X.
           05  WRITTEN PIC X.
       WORKING-STORAGE SECTION.
       01  FS PIC XX.
       PROCEDURE DIVISION.
           OPEN INPUT PARTS FEED OUTPUT LOG NOTES
           MOVE '1' TO PART-ID
           READ PARTS
           MOVE KIND TO FOUND
           MOVE '2' TO PART-ID
           READ PARTS
           MOVE PART-ID TO SOUGHT
           MOVE KIND TO NOT-FOUND
           READ FEED
           READ FEED
           MOVE FEED-LINE TO AT-END
           WRITE LOG-LINE FROM 'L'
           MOVE LOG-LINE TO WRITTEN
           WRITE NOTE-1
           GOBACK.
