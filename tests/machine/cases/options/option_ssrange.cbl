       PROCESS SSR
       IDENTIFICATION DIVISION.
       PROGRAM-ID. RANGES.
      * page: Programming Guide 6.3, ibm.com/docs/en/cobol-zos/6.3?topic=options-ssrange
      * Only the address counts, so the third cell of the first row is the first of the second.
      * given: {"I": 1, "J": 3, "N": 1}
      * ibm: {"FOUND": "C"}
      * given: {"I": 2, "J": 3, "N": 1}
      * ibm: {"$abend": "U4038"}
      * gnucobol: {"FOUND": "E"}
      * given: {"I": 1, "J": 1, "N": 2}
      * ibm: {"$abend": "U4038"}
      * given: {"I": 1, "J": 1, "N": 0}
      * ibm: {"$abend": "U4038"}
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  GRID VALUE 'ABCDEF'.
           05  GRID-ROW OCCURS 2.
               10  GRID-CELL PIC X OCCURS 2.
           05  FILLER PIC XX.
       LINKAGE SECTION.
       01  AREA-1.
           05  I     PIC 9.
           05  J     PIC 9.
           05  N     PIC 9.
           05  FOUND PIC X.
       PROCEDURE DIVISION USING AREA-1.
           MOVE GRID-CELL(I, J)(1:N) TO FOUND
           GOBACK.
