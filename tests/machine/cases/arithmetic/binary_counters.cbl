       IDENTIFICATION DIVISION.
       PROGRAM-ID. COUNTERS.
      * page: Programming Guide 6.3, TRUNC, ibm.com/support/knowledgecenter/SS6SG3_6.3.0/pg/ui/up4060.html
      * GnuCOBOL cuts neither counter to its PICTURE, and displays a register by its PICTURE.
      * given: {}
      * ibm: {"PASSES": 6, "BLANKS": 0, "$display": ["0004"], "NINES": "99.0"}
      * gnucobol: {"PASSES": 2, "BLANKS": 20, "$display": ["+000000004"], "NINES": "99.0"}
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  I PIC S9(4) COMP.
       01  N PIC 9 COMP VALUE 0.
       01  G PIC X(20) VALUE SPACES.
       LINKAGE SECTION.
       01  AREA-1.
           05  PASSES PIC 99.
           05  BLANKS PIC 99.
           05  NINES  PIC 99V9.
       PROCEDURE DIVISION USING AREA-1.
           MOVE 0 TO PASSES
           PERFORM VARYING I FROM 9998 BY 1
                   UNTIL I > 9999 OR PASSES > 5
               ADD 1 TO PASSES
           END-PERFORM
           INSPECT G TALLYING N FOR ALL SPACE
           COMPUTE BLANKS = N
           MOVE ALL '9' TO NINES
           MOVE 4 TO RETURN-CODE
           DISPLAY RETURN-CODE
           GOBACK.
