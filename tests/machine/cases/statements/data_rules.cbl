       IDENTIFICATION DIVISION.
       PROGRAM-ID. RULES.
      * BLANK WHEN ZERO does not act on a VALUE.
      * page: ILE COBOL Language Reference, VALUE clause, Format 1
      * SET places a condition name's text as VALUE does.
      * page: Language Reference, Format 4: SET for condition-names,
      *   ibm.com/docs/en/cobol-zos/6.3
      *   ?topic=statement-format-4-set-condition-names
      * A group that holds its own count receives at its full size.
      * page: Language Reference, OCCURS DEPENDING ON clause,
      *   ibm.com/docs/en/cobol-zos/6.3?topic=clause-occurs-depending
      * INITIALIZE leaves what no MOVE can fill, such as an index item.
      * page: Language Reference, INITIALIZE statement rules,
      *   ibm.com/docs/en/cobol-zos/6.4?topic=statement-initialize-rules
      * working rule: CHAR and ORD go by the program's alphabet, as the
      *   standard has it.
      * given: {}
      * ibm: {"$display": ["[000]", "[A  ]", "3ABC", "2", "Z 2"]}
      * gnucobol: {"$display": ["[   ]", "[  A]", "3A..", "0", "! 0"]}
       ENVIRONMENT DIVISION.
       CONFIGURATION SECTION.
       OBJECT-COMPUTER. ANY-1 PROGRAM COLLATING SEQUENCE LATE.
       SPECIAL-NAMES. ALPHABET LATE IS 'Z' 'Y'.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  BLANKED PIC 999 BLANK WHEN ZERO VALUE ZERO.
       01  RIGHT-1 PIC XXX JUSTIFIED.
           88  IS-A VALUE 'A'.
       01  LIST VALUE '1...'.
           05  COUNT-1 PIC 9.
           05  LETTER PIC X OCCURS 1 TO 3 DEPENDING ON COUNT-1
               INDEXED BY L-X.
       01  HOLDER.
           05  SAVED USAGE INDEX.
           05  DIGIT PIC 9.
       01  FIRST-1 PIC X.
       PROCEDURE DIVISION.
           DISPLAY '[' BLANKED ']'
           SET IS-A TO TRUE
           DISPLAY '[' RIGHT-1 ']'
           MOVE '3ABC' TO LIST
           DISPLAY LIST
           SET L-X TO 2
           SET SAVED TO L-X
           INITIALIZE HOLDER
           SET L-X TO SAVED
           SET DIGIT TO L-X
           DISPLAY DIGIT
           MOVE FUNCTION CHAR(1) TO FIRST-1
           INSPECT FIRST-1 REPLACING ALL X'00' BY '!'
           COMPUTE DIGIT = FUNCTION ORD('Y')
           DISPLAY FIRST-1 ' ' DIGIT
           GOBACK.
