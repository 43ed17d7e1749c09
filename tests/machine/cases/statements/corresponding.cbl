       IDENTIFICATION DIVISION.
       PROGRAM-ID. PAIRS.
      * Two items correspond only if the move between them is valid.
      * page: Language Reference 6.2, CORRESPONDING phrase
      * given: {}
      * ibm: {"$display": ["..77..12"]}
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  SENDER.
           05  FRACTION PIC 9V9 VALUE 1.5.
           05  WORD PIC AA VALUE 'AB'.
           05  AMOUNT PIC 99 VALUE 12.
           05  WHOLE PIC 99 VALUE 12.
       01  RECEIVER VALUE '..77....'.
           05  FRACTION PIC XX.
           05  WORD PIC 99.
           05  AMOUNT PIC AA.
           05  WHOLE PIC XX.
       PROCEDURE DIVISION.
           MOVE CORRESPONDING SENDER TO RECEIVER
           DISPLAY RECEIVER
           GOBACK.
