       IDENTIFICATION DIVISION.
       PROGRAM-ID. TIES.
      * Without DUPLICATES, IBM does not say how rows with equal keys come out.
      * GnuCOBOL sorts by the first of the table's own keys alone.
      * page: Programming Guide, Sorting a table,
      *   ibm.com/docs/en/SS6SG3_6.5/pg/tasks/tptbl44.html
      * given: {"ROWS-IN": "B1xA2xB3x"}
      * ibm: {"$display": ["A2xB3xB1x"]}
      * gnucobol: {"$display": ["A2xB1xB3x"]}
      * given: {"ROWS-IN": "B1xA2xB1y"}
      * ibm: {"$error": "the order of rows with equal keys is not defined"}
      * gnucobol: {"$display": ["A2xB1xB1y"]}
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  ROWS-1.
           05  ROW OCCURS 3 ASCENDING LETTER DESCENDING DIGIT.
               10  LETTER PIC X.
               10  DIGIT PIC X.
               10  FILLER PIC X.
       LINKAGE SECTION.
       01  ROWS-IN PIC X(9).
       PROCEDURE DIVISION USING ROWS-IN.
           MOVE ROWS-IN TO ROWS-1
           SORT ROW
           DISPLAY ROWS-1
           GOBACK.
