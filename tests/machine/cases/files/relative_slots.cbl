       IDENTIFICATION DIVISION.
       PROGRAM-ID. SLOTS.
      * GnuCOBOL keeps all of a relative file's area behind a short
      * record, and a given record has spaces there.
      * given: {"$files": {"NUMBERED": ["G"]}}
      * gnucobol: {"$display": ["1 G  |", "2 ABC|"]}
       ENVIRONMENT DIVISION.
       INPUT-OUTPUT SECTION.
       FILE-CONTROL.
           SELECT NUMBERED ASSIGN TO NUMBERED ORGANIZATION RELATIVE.
       DATA DIVISION.
       FILE SECTION.
       FD  NUMBERED RECORD VARYING FROM 1 TO 3 DEPENDING ON LEN.
       01  SLOT PIC XXX.
       WORKING-STORAGE SECTION.
       01  LEN PIC 9 VALUE 2.
       PROCEDURE DIVISION.
           OPEN EXTEND NUMBERED
           WRITE SLOT FROM 'ABC'
           CLOSE NUMBERED
           OPEN INPUT NUMBERED
           PERFORM 2 TIMES
               MOVE '...' TO SLOT
               READ NUMBERED
               DISPLAY LEN ' ' SLOT '|'
           END-PERFORM
           GOBACK.
