       IDENTIFICATION DIVISION.
       PROGRAM-ID. GROUPS.
      * page: Language Reference 6.3, ibm.com/docs/en/cobol-zos/6.3?topic=conditions-group-comparisons
      * page: Programming Guide 6.4, ibm.com/docs/en/cobol-zos/6.4.0?topic=options-zwb
      * A group is compared by bytes, so +123 is "12C". Beside elementary text the sign is taken off,
      * which turns the last of three spaces into a zero. P adds no digit.
      * given: {"N": 123}
      * ibm: {"FLAGS": "YNYNYY"}
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  SAME-BYTES.
           05  COPY-N PIC S999.
       01  SAME-DIGITS.
           05  FILLER PIC XXX VALUE '123'.
       01  BLANKS PIC XXX VALUE SPACES.
       01  BLANK-N REDEFINES BLANKS PIC S999.
       01  HUNDREDS PIC 99PP VALUE 1200.
       LINKAGE SECTION.
       01  AREA-1.
           05  N     PIC S999.
           05  FLAGS PIC X(6).
       PROCEDURE DIVISION USING AREA-1.
           MOVE N TO COPY-N
           MOVE ALL 'N' TO FLAGS
           IF SAME-BYTES = N MOVE 'Y' TO FLAGS(1:1) END-IF
           IF N = SAME-DIGITS MOVE 'Y' TO FLAGS(2:1) END-IF
           IF N = '123' MOVE 'Y' TO FLAGS(3:1) END-IF
           IF BLANK-N = SPACES MOVE 'Y' TO FLAGS(4:1) END-IF
           IF BLANK-N = '  0' MOVE 'Y' TO FLAGS(5:1) END-IF
           IF HUNDREDS = '12' MOVE 'Y' TO FLAGS(6:1) END-IF
           GOBACK.
