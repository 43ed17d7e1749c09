       IDENTIFICATION DIVISION.
       PROGRAM-ID. SHOWN.
      * Under IBM, LENGTH OF is a binary item of nine digits. GnuCOBOL
      * makes it a literal, and displays a literal without its point.
      * page: Language Reference, LENGTH OF,
      *   ibm.com/docs/en/cobol-zos/6.3?topic=registers-length
      * working rule: IBM displays a numeric literal as it is written.
      * given: {}
      * ibm: {"$display": ["000000012", "000000012", "000000012",
      *   "-1,50 007", "25"]}
      * gnucobol: {"$display": ["12", "12", "12", "-150 007", "25"]}
       ENVIRONMENT DIVISION.
       CONFIGURATION SECTION.
       SPECIAL-NAMES. DECIMAL-POINT IS COMMA.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  TWELVE PIC X(12).
       78  LIMIT-1 VALUE 25.
       PROCEDURE DIVISION.
           DISPLAY LENGTH OF TWELVE
           DISPLAY FUNCTION LENGTH(TWELVE)
           MOVE LENGTH OF TWELVE TO TWELVE
           DISPLAY TWELVE
           DISPLAY -1,50 ' ' 007
           DISPLAY LIMIT-1
           GOBACK.
