       IDENTIFICATION DIVISION.
       PROGRAM-ID. REFUSALS.
      *GnuCOBOL gets each of these wrong, so gnucobol has no answer.
      * given: {"CHOICE": 1}
      * ibm: {"RESULT": "1.00"}
      * gnucobol: {"$error": "a negative literal that is too long"}
      * given: {"CHOICE": 2}
      * ibm: {"RESULT": "12300.00"}
      * gnucobol: {"$error": "P in a packed item"}
      * given: {"CHOICE": 3}
      * ibm: {"RESULT": "23400.00"}
      * gnucobol: {"$error": "a binary item with P"}
      * given: {"CHOICE": 4}
      * ibm: {"RESULT": "12100.00"}
      * gnucobol: {"$error": "finer than an item with P"}
      * given: {"CHOICE": 5}
      * ibm: {"RESULT": "999.99"}
      * gnucobol: {"$error": "more than 64 bits"}
      * given: {"CHOICE": 6}
      * ibm: {"RESULT": "0.20"}
      * gnucobol: {"$error": "has been an exponent"}
      * given: {"CHOICE": 7}
      * ibm: {"RESULT": "9000.00"}
      * gnucobol: {"$error": "NOT ON SIZE ERROR alone"}
      * given: {"CHOICE": 8}
      * ibm: {"SHOWN": " - +"}
      * gnucobol: {"$error": "INITIALIZE of a table"}
      * given: {"CHOICE": 9}
      * ibm: {"SHOWN": " bc"}
      * gnucobol: {"$error": "INITIALIZE of a FILLER"}
      * given: {"CHOICE": 10}
      * ibm: {"RESULT": "113.00"}
      * gnucobol: {"$error": "MOVE of bad digits"}
      * given: {"CHOICE": 11}
      * ibm: {"RESULT": "13.00"}
      * gnucobol: {"$error": "bad digits in a signed zoned item"}
      * given: {"CHOICE": 12}
      * ibm: {"$abend": "S0C7"}
      * gnucobol: {"$error": "MOVE of bad digits"}
      *It is right about their neighbours.
      * given: {"CHOICE": 0}
      * expect: {"RESULT": "21300.20", "SHOWN": " - -"}
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  FIVE PIC S99 VALUE 5.
       01  PACKED-P PIC S999PP COMP-3.
       01  BINARY-P PIC S999PP COMP.
       01  ZONED-P PIC 999PP VALUE 12300.
       01  NATIVE-WORD PIC S9(4) COMP-5 VALUE 9000.
       01  WIDE PIC 9(3)V99.
       01  ROWS-OF.
           05  ONE-ROW OCCURS 2.
               10  CELL PIC X.
               10  FILLER PIC X.
       01  HOLDER.
           05  NAMED PIC X.
           05  FILLER PIC S9 SIGN LEADING SEPARATE.
       01  SPOILED PIC XXX.
       01  SPOILED-NUMBER REDEFINES SPOILED PIC 999.
       01  SPOILED-SIGNED REDEFINES SPOILED PIC S999.
       01  SPOILED-PACKED REDEFINES SPOILED PIC S9(5) COMP-3.
       LINKAGE SECTION.
       01  RESULTS.
           05  CHOICE PIC 99.
           05  RESULT PIC S9(5)V99.
           05  SHOWN PIC X(4).
       PROCEDURE DIVISION USING RESULTS.
           MOVE 0 TO RESULT
           MOVE SPACES TO SHOWN
           EVALUATE CHOICE
           WHEN 1
               IF FIVE > -1000 MOVE 1 TO RESULT END-IF
           WHEN 2
               MOVE 12300 TO PACKED-P
               MOVE PACKED-P TO RESULT
           WHEN 3
               COMPUTE BINARY-P = 123451 + FIVE
               MOVE BINARY-P TO RESULT
           WHEN 4
               SUBTRACT 150 FROM ZONED-P
               MOVE ZONED-P TO RESULT
           WHEN 5
               COMPUTE WIDE = 9999999999 * 9999999999
                   / 100000000000000000
               MOVE WIDE TO RESULT
           WHEN 6
               PERFORM 2 TIMES COMPUTE RESULT = FIVE ** -1 END-PERFORM
           WHEN 7
               ADD 30000 TO NATIVE-WORD
                   NOT ON SIZE ERROR CONTINUE
               END-ADD
               MOVE NATIVE-WORD TO RESULT
           WHEN 8
               MOVE "a-b+" TO ROWS-OF
               INITIALIZE ROWS-OF
               MOVE ROWS-OF TO SHOWN
           WHEN 9
               MOVE "abc" TO HOLDER
               INITIALIZE HOLDER
               MOVE HOLDER TO SHOWN
           WHEN 10
               MOVE "1A3" TO SPOILED
               MOVE SPOILED-NUMBER TO RESULT
           WHEN 11
               MOVE " 13" TO SPOILED
               ADD SPOILED-SIGNED TO RESULT
           WHEN 12
               MOVE X'004D4C' TO SPOILED
               MOVE SPOILED-PACKED TO RESULT
           WHEN OTHER
               IF FIVE > -99 COMPUTE RESULT = FIVE ** -1 END-IF
               COMPUTE BINARY-P = 12345 + FIVE
               ADD 30000 TO NATIVE-WORD ON SIZE ERROR
                   ADD BINARY-P NATIVE-WORD TO RESULT
               END-ADD
               MOVE "a-b-" TO ROWS-OF
               INITIALIZE ROWS-OF
               MOVE ROWS-OF TO SHOWN
           END-EVALUATE
           GOBACK.
