       IDENTIFICATION DIVISION.
       PROGRAM-ID. BYTES.
      * IBM's signs are C, D and F, in a zone or in the last half-byte.
      * page: Programming Guide, NUMPROC,
      *   ibm.com/support/knowledgecenter/en/SS6SG3_6.3.0/pg/ui/up0048.html
      * working rule: the sign B is negative, COMP-5 is laid out as
      *   COMP is, and a pointer has four bytes.
      * given: {}
      * ibm: {"$display": ["F1F2D3", "F0F0C0", "123D123F", "0007",
      *   "4", "NEGATIVE"]}
      * gnucobol: {"$display": ["31324C", "303030", "123D123F", "07",
      *   "8"]}
      * working rule: SYNC on a group aligns its items, and slack bytes
      *   end the item before them.
      * page: COBOL for Linux Language Reference, Slack bytes within
      *   records, ibm.com/docs/en/cobol-linux-x86/1.2
      *   ?topic=clause-slack-bytes-within-records
      * ibm: {"WHOLE-SIZE": 8, "BEFORE-SIZE": 4, "AFTER-SIZE": 4}
      * gnucobol: {"WHOLE-SIZE": 5, "BEFORE-SIZE": 1, "AFTER-SIZE": 7}
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  ZONED PIC S999 VALUE -123.
       01  PACKED.
           05  SIGNED-1 PIC S999 COMP-3 VALUE -123.
           05  FILLER PIC 999 COMP-3 VALUE 123.
       01  NATIVE-1 PIC 99 COMP-5 VALUE 7.
       01  ADDRESS-1 POINTER.
       01  DIGIT PIC 9.
       01  WHOLE SYNC.
           05  FILLER PIC X.
           05  FILLER PIC S9(9) COMP.
       01  HALVES.
           05  BEFORE-1.
               10  FILLER PIC X.
           05  AFTER-1.
               10  FILLER PIC S9(9) COMP SYNC.
       LINKAGE SECTION.
       01  RESULTS.
           05  WHOLE-SIZE PIC 9.
           05  BEFORE-SIZE PIC 9.
           05  AFTER-SIZE PIC 9.
       PROCEDURE DIVISION USING RESULTS.
           DISPLAY FUNCTION HEX-OF(ZONED)
           INITIALIZE ZONED
           DISPLAY FUNCTION HEX-OF(ZONED)
           DISPLAY FUNCTION HEX-OF(PACKED)
           DISPLAY FUNCTION HEX-OF(NATIVE-1)
           MOVE LENGTH OF ADDRESS-1 TO DIGIT
           DISPLAY DIGIT
           MOVE X'123B' TO PACKED
           IF SIGNED-1 < 0 DISPLAY 'NEGATIVE' END-IF
           MOVE LENGTH OF WHOLE TO WHOLE-SIZE
           MOVE LENGTH OF BEFORE-1 TO BEFORE-SIZE
           MOVE LENGTH OF AFTER-1 TO AFTER-SIZE
           GOBACK.
