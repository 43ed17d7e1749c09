       IDENTIFICATION DIVISION.
       PROGRAM-ID. MOVES.
      * page: Language Reference, Group moves,
      *   ibm.com/docs/en/SS6SG3_6.3.0/lr/ref/rlpsmovec.html
      * working rule: text gives a number the low half of each byte, a
      *   MOVE whose ends overlap goes from the left, and a negative
      *   number that is cut to zero is edited as positive.
      * given: {}
      * expect: {"RIGHT-1": "  AB", "CUT": "AB", "COPIED": "123  !",
      *   "DIGITS": "012", "DE-EDITED": "-12.50", "SHIFTED": "AAAAAA",
      *   "STARS": "***.**", "DOLLARS": "$345"}
      * ibm: {"SPACED": 120, "LETTERED": 113, "TRAILS": "  0"}
      * gnucobol: {"SPACED": 12, "LETTERED": 0, "TRAILS": "  0-"}
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  GROUP-1.
           05  FILLER PIC XXX VALUE "123".
       01  FIVE-DIGITS PIC 9(5).
       01  MINUS-12 PIC S999 VALUE -12.
       01  WITH-SPACE PIC XXX VALUE "12 ".
       01  WITH-LETTER PIC XXX VALUE "1A3".
       01  CREDIT PIC $$,$$9.99CR.
       01  SIX PIC X(6) VALUE "ABCDEF".
       LINKAGE SECTION.
       01  RESULTS.
           05  RIGHT-1 PIC X(4) JUSTIFIED.
           05  CUT PIC XX.
           05  COPIED PIC X(6).
           05  DIGITS PIC X(5).
           05  SPACED PIC 999.
           05  LETTERED PIC 999.
           05  DE-EDITED PIC S99V99.
           05  SHIFTED PIC X(6).
           05  STARS PIC ***.**.
           05  DOLLARS PIC $$$9.
           05  TRAILS PIC ZZ9-.
       PROCEDURE DIVISION USING RESULTS.
           MOVE "AB" TO RIGHT-1
           MOVE "ABC" TO CUT
           MOVE GROUP-1 TO FIVE-DIGITS
           MOVE ALL "!" TO COPIED
           STRING FIVE-DIGITS DELIMITED BY SIZE INTO COPIED
           MOVE MINUS-12 TO DIGITS
           MOVE WITH-SPACE TO SPACED
           MOVE WITH-LETTER TO LETTERED
           MOVE -12.5 TO CREDIT
           MOVE CREDIT TO DE-EDITED
           MOVE SIX(1:5) TO SIX(2:5)
           MOVE SIX TO SHIFTED
           MOVE ZERO TO STARS
           MOVE 12345 TO DOLLARS
           MOVE -0.4 TO TRAILS
           GOBACK.
