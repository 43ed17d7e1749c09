       IDENTIFICATION DIVISION.
       PROGRAM-ID. PLATFORM.
       DATA DIVISION.
       LINKAGE SECTION.
       01  REQUEST.
           05  YR          PIC 9(4).
           05  GRADE       PIC X.
           05  HEADS       PIC 9(2).
       01  REPLY.
           05  LEAP-YR     PIC 9(4).
           05  LATE-FLAG   PIC X.
           05  PER-HEAD    PIC 9(3).
       PROCEDURE DIVISION USING REQUEST REPLY.
           COMPUTE LEAP-YR = YR / 4 * 4
           IF GRADE > 'M'
               MOVE 'Y' TO LATE-FLAG
           ELSE
               MOVE 'N' TO LATE-FLAG
           END-IF
           MOVE 7 TO PER-HEAD
           DIVIDE 600 BY HEADS GIVING PER-HEAD
           GOBACK.
