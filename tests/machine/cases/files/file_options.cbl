       CBL VSAMOPENFS(SUCC),FASTSRT
       IDENTIFICATION DIVISION.
       PROGRAM-ID. OPTS.
      * VSAMOPENFS(SUCC) reports an OPEN that verified its file as 00.
      * working rule: FASTSRT leaves the status of a USING file alone.
      * given: {"$replies": {"OPEN PARTS": [{"status": "97"}]}}
      * ibm: {"$display": ["00", "**"]}
       ENVIRONMENT DIVISION.
       INPUT-OUTPUT SECTION.
       FILE-CONTROL.
           SELECT PARTS ASSIGN TO PARTS ORGANIZATION INDEXED
               RECORD KEY PART FILE STATUS FS.
           SELECT WORK ASSIGN TO WORK.
           SELECT FEED ASSIGN TO FEED FILE STATUS FS.
           SELECT SORTED ASSIGN TO SORTED.
       DATA DIVISION.
       FILE SECTION.
       FD  PARTS.
       01  PART PIC X.
       SD  WORK.
       01  WORK-LINE PIC X.
       FD  FEED.
       01  FEED-LINE PIC X.
       FD  SORTED.
       01  SORTED-LINE PIC X.
       WORKING-STORAGE SECTION.
       01  FS PIC XX.
       PROCEDURE DIVISION.
           OPEN INPUT PARTS
           DISPLAY FS
           MOVE '**' TO FS
           SORT WORK ASCENDING WORK-LINE USING FEED GIVING SORTED
           DISPLAY FS
           GOBACK.
