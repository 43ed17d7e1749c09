       IDENTIFICATION DIVISION.
       PROGRAM-ID. ERRORS.
      * Under IBM a program goes on after a VSAM OPEN that nothing
      * handles, and ends at the next failure of another statement.
      * page: Programming Guide 6.2, the figure of error handling for
      *   VSAM files
      * given: {"STEP": "O",
      *   "$replies": {"OPEN PARTS": [{"status": "35"}]}}
      * ibm: {"$display": ["AFTER OPEN"], "$abend": "U4038"}
      * gnucobol: {"$display": [], "$abend": "U4038"}
      * working rule: a file that is closed WITH NO REWIND is a tape.
      * given: {"STEP": "N"}
      * ibm: {"$display": ["00"]}
      * gnucobol: {"$display": ["07"]}
      * working rule: no declarative of a mode serves a closed file.
      * given: {"STEP": "D"}
      * ibm: {"$display": ["47"]}
      * gnucobol: {"$display": ["DECLARATIVE", "47"]}
      * given: {"STEP": "R"}
      * expect: {"$error": "OPEN REVERSED is not modelled"}
      * GnuCOBOL rewrites only a record whose entry has its length.
      * given: {"STEP": "W", "$files": {"REEL-1": ["AB"]}}
      * ibm: {"$display": ["00"]}
      * gnucobol: {"$display": ["44"]}
       ENVIRONMENT DIVISION.
       INPUT-OUTPUT SECTION.
       FILE-CONTROL.
           SELECT PARTS ASSIGN TO PARTS ORGANIZATION INDEXED
               RECORD KEY PART.
           SELECT REEL-1 ASSIGN TO REEL1 FILE STATUS FS.
       DATA DIVISION.
       FILE SECTION.
       FD  PARTS.
       01  PART PIC X.
       FD  REEL-1 RECORD VARYING FROM 1 TO 4 DEPENDING ON LEN.
       01  REEL-LINE PIC X(4).
       WORKING-STORAGE SECTION.
       01  FS PIC XX.
       01  LEN PIC 9.
       LINKAGE SECTION.
       01  STEP PIC X.
       PROCEDURE DIVISION USING STEP.
       DECLARATIVES.
       ON-EXTEND SECTION.
           USE AFTER ERROR PROCEDURE ON EXTEND.
           DISPLAY 'DECLARATIVE'.
       END DECLARATIVES.
       MAIN SECTION.
           EVALUATE STEP
           WHEN 'O'
               OPEN INPUT PARTS
               DISPLAY 'AFTER OPEN'
               READ PARTS AT END CONTINUE END-READ
           WHEN 'N'
               OPEN INPUT REEL-1
               CLOSE REEL-1 WITH NO REWIND
           WHEN 'D'
               OPEN EXTEND REEL-1
               CLOSE REEL-1
               READ REEL-1
           WHEN 'R'
               OPEN INPUT REEL-1 REVERSED
           WHEN 'W'
               OPEN I-O REEL-1
               READ REEL-1
               REWRITE REEL-LINE
           END-EVALUATE
           DISPLAY FS
           GOBACK.
