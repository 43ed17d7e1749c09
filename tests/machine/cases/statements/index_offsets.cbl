       IDENTIFICATION DIVISION.
       PROGRAM-ID. OFFSETS.
      * IBM's index holds an offset, which it keeps in another table.
      * page: Programming Guide, Example: indexing,
      *   ibm.com/docs/en/cobol-zos/6.3?topic=tables-example-indexing
      * given: {"STEP": "O"}
      * ibm: {"$display": ["E"]}
      * gnucobol: {"$display": ["C"]}
      * given: {"STEP": "R"}
      * ibm: {"$error": "rows of another size"}
      * gnucobol: {"$display": ["D"]}
      * An index data item carries that offset unconverted.
      * page: Language Reference 6.2, SET for basic table handling
      * given: {"STEP": "S"}
      * expect: {"$display": ["56"]}
      * given: {"STEP": "T"}
      * ibm: {"$error": "rows of two sizes"}
      * gnucobol: {"$display": ["C"]}
      * SEARCH steps an item of VARYING along with the index.
      * page: ILE COBOL Language Reference, SEARCH, VARYING phrase
      * given: {"STEP": "V"}
      * ibm: {"$display": ["7"]}
      * gnucobol: {"$display": ["3"]}
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  PAIRS VALUE '123456'.
           05  PAIR PIC XX OCCURS 3 INDEXED BY P-X.
       01  LETTERS VALUE 'ABCDEF'.
           05  LETTER PIC X OCCURS 6 INDEXED BY L-X.
       01  SAVED USAGE INDEX.
       01  STEPS PIC 9 VALUE 5.
       LINKAGE SECTION.
       01  STEP PIC X.
       PROCEDURE DIVISION USING STEP.
           SET P-X TO 3
           SET SAVED TO P-X
           EVALUATE STEP
           WHEN 'O'
               DISPLAY LETTER(P-X)
           WHEN 'R'
               DISPLAY LETTER(P-X + 1)
           WHEN 'S'
               SET P-X TO 1
               SET P-X TO SAVED
               DISPLAY PAIR(P-X)
           WHEN 'T'
               SET L-X TO SAVED
               DISPLAY LETTER(L-X)
           WHEN 'V'
               SET L-X TO 1
               SEARCH LETTER VARYING STEPS
                   WHEN LETTER(L-X) = 'C' DISPLAY STEPS
               END-SEARCH
           END-EVALUATE
           GOBACK.
