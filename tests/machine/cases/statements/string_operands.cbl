       IDENTIFICATION DIVISION.
       PROGRAM-ID. OPERANDS.
      * IBM evaluates every subscript before it moves anything.
      * page: Language Reference, Values at the end of execution of the
      *   UNSTRING statement, ibm.com/docs/en/cobol-zos/6.3
      *   ?topic=statement-values-end-execution-unstring
      * Without DELIMITED BY, a number takes its integer places alone.
      * page: Language Reference, UNSTRING, Data flow,
      *   ibm.com/docs/en/cobol-zos/6.4.0?topic=us-data-flow
      * working rule: a STRING reads what it has already written.
      * given: {}
      * ibm: {"ROWS-OUT": "AB....", "STRUNG": "31", "AMOUNT": "12.0",
      *   "REST": "345"}
      * gnucobol: {"ROWS-OUT": "..AB..", "STRUNG": "33",
      *   "AMOUNT": "23.0", "REST": "45"}
      * expect: {"ITSELF": "XXB"}
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  LINE-1 PIC X(4) VALUE '2,AB'.
       01  DIGITS PIC X(5) VALUE '12345'.
       01  ROW-NUMBER PIC 9 VALUE 1.
       01  ROWS-1 VALUE ALL '.'.
           05  ROW PIC XX OCCURS 3.
       01  PAIR VALUE '1'.
           05  PLACE PIC 9.
           05  FILLER PIC X.
       LINKAGE SECTION.
       01  RESULTS.
           05  ROWS-OUT PIC X(6).
           05  STRUNG PIC XX.
           05  AMOUNT PIC 99V9.
           05  REST PIC XXX.
           05  ITSELF PIC XXX.
       PROCEDURE DIVISION USING RESULTS.
           UNSTRING LINE-1 DELIMITED BY ','
               INTO ROW-NUMBER ROW(ROW-NUMBER)
           MOVE ROWS-1 TO ROWS-OUT
           STRING '3' DIGITS(PLACE:1) DELIMITED BY SIZE INTO PAIR
           MOVE PAIR TO STRUNG
           UNSTRING DIGITS INTO AMOUNT REST
           MOVE 'ABC' TO ITSELF
           STRING 'X' ITSELF DELIMITED BY SIZE INTO ITSELF
           GOBACK.
