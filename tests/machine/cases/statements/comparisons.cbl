       IDENTIFICATION DIVISION.
       PROGRAM-ID. COMPARES.
      * page: Language Reference, Alphanumeric comparisons,
      *   ibm.com/docs/en/cobol-zos/6.2
      *   ?topic=conditions-alphanumeric-comparisons
      * page: COBOL for Linux Programming Guide, Handling differences in
      *   ASCII SBCS and EBCDIC SBCS characters
      * given: {}
      * expect: {"AS-DIGITS": "YYN", "ABBREVIATED": "YYN"}
      * ibm: {"ORDERED": "YYYN", "RANGES": "YYN", "HEX": "YY"}
      * gnucobol: {"ORDERED": "YNNY", "RANGES": "NNY", "HEX": "NN"}
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  MINUS-7 PIC S999 VALUE -7.
       01  SEVEN PIC XXX VALUE "7".
       01  PADDED PIC XXX VALUE "007".
       01  TWO PIC 9 VALUE 2.
       01  BLANK-1 PIC X VALUE " ".
       01  SMALL PIC X VALUE "a".
       01  DIGIT PIC X VALUE "1".
       01  BRACE PIC X VALUE "}".
           88  A-TO-Z VALUE "A" THRU "Z".
       01  CAPITAL PIC X VALUE "A".
           88  A-TO-9 VALUE "A" THRU "9".
           88  ZERO-TO-Z VALUE "0" THRU "Z".
       LINKAGE SECTION.
       01  RESULTS.
           05  AS-DIGITS PIC X(3).
           05  ABBREVIATED PIC X(3).
           05  ORDERED PIC X(4).
           05  RANGES PIC X(3).
           05  HEX PIC X(2).
       PROCEDURE DIVISION USING RESULTS.
           MOVE ALL "N" TO AS-DIGITS ABBREVIATED ORDERED RANGES HEX
           IF MINUS-7 = "007" MOVE "Y" TO AS-DIGITS(1:1).
           IF SEVEN = 7 MOVE "Y" TO AS-DIGITS(2:1).
           IF PADDED = 7 MOVE "Y" TO AS-DIGITS(3:1).
           IF TWO NOT = 1 OR 2 MOVE "Y" TO ABBREVIATED(1:1).
           IF NOT TWO = 2 OR 2 MOVE "Y" TO ABBREVIATED(2:1).
           IF TWO > 1 AND NOT 0 MOVE "Y" TO ABBREVIATED(3:1).
           IF BLANK-1 < SMALL MOVE "Y" TO ORDERED(1:1).
           IF SMALL < CAPITAL MOVE "Y" TO ORDERED(2:1).
           IF CAPITAL < DIGIT MOVE "Y" TO ORDERED(3:1).
           IF DIGIT < SMALL MOVE "Y" TO ORDERED(4:1).
           IF A-TO-Z MOVE "Y" TO RANGES(1:1).
           IF A-TO-9 MOVE "Y" TO RANGES(2:1).
           IF ZERO-TO-Z MOVE "Y" TO RANGES(3:1).
           IF CAPITAL = X"C1" MOVE "Y" TO HEX(1:1).
           IF BLANK-1 = X"40" MOVE "Y" TO HEX(2:1).
           GOBACK.
