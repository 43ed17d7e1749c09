       IDENTIFICATION DIVISION.
       PROGRAM-ID. GAPS.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  FACTORS         VALUE '123'.
           05  FACTOR      PIC 9 OCCURS 3.
       01  MARKUP          PIC X(80).
       LINKAGE SECTION.
       01  REQUEST.
           05  ACTION      PIC X.
           05  SCORE       PIC 9(3).
           05  SLOT        PIC 9.
       01  REPLY.
           05  RESULT      PIC 9(2).
       PROCEDURE DIVISION USING REQUEST REPLY.
           MOVE 0 TO RESULT
           EVALUATE ACTION
               WHEN 'Q'
                   XML GENERATE MARKUP FROM FACTORS
                   IF SCORE > 500 MOVE 11 TO RESULT END-IF
               WHEN 'S'
                   IF SCORE > 700
                       IF SCORE < 600 MOVE 22 TO RESULT END-IF
                   END-IF
               WHEN 'T'
                   MOVE FACTOR (SLOT) TO RESULT
           END-EVALUATE
           GOBACK.
