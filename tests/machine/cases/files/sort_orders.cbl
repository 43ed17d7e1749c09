       IDENTIFICATION DIVISION.
       PROGRAM-ID. ORDERS.
      * The COLLATING SEQUENCE of a SORT overrides the program's.
      * page: Programming Guide, Choosing alternate collating sequences,
      *   ibm.com/docs/en/SS6SG3_6.5/pg/tasks/tpfio36.html
      * given: {"$files": {"FEED": ["A1", "C2", "B3"]}}
      * expect: {"$written": {"BY-PROGRAM": ["C2", "B3", "A1"],
      *   "BY-PHRASE": ["B3", "A1", "C2"]}}
      * working rule: without DUPLICATES, equal keys keep their order.
      * given: {"$files": {"FEED": ["A2", "A1"]}}
      * expect: {"$written": {"BY-PROGRAM": ["A2", "A1"],
      *   "BY-PHRASE": ["A2", "A1"]}}
       ENVIRONMENT DIVISION.
       CONFIGURATION SECTION.
       OBJECT-COMPUTER. ANY-1 PROGRAM COLLATING SEQUENCE BACKWARD-1.
       SPECIAL-NAMES.
           ALPHABET BACKWARD-1 IS 'C' 'B' 'A'
           ALPHABET MIXED IS 'B' 'A' 'C'.
       INPUT-OUTPUT SECTION.
       FILE-CONTROL.
           SELECT WORK ASSIGN TO WORK.
           SELECT FEED ASSIGN TO FEED.
           SELECT BY-PROGRAM ASSIGN TO FIRSTOUT.
           SELECT BY-PHRASE ASSIGN TO OTHEROUT.
       DATA DIVISION.
       FILE SECTION.
       SD  WORK.
       01  WORK-LINE PIC XX.
       01  LETTER PIC X.
       FD  FEED.
       01  FEED-LINE PIC XX.
       FD  BY-PROGRAM.
       01  FIRST-LINE PIC XX.
       FD  BY-PHRASE.
       01  OTHER-LINE PIC XX.
       PROCEDURE DIVISION.
           SORT WORK ASCENDING LETTER USING FEED GIVING BY-PROGRAM
           SORT WORK ASCENDING LETTER COLLATING SEQUENCE MIXED
               USING FEED GIVING BY-PHRASE
           GOBACK.
