       IDENTIFICATION DIVISION.
       PROGRAM-ID. LIMITS.
       DATA DIVISION.
       LINKAGE SECTION.
       01  REQUEST.
           05  BALANCE     PIC S9(5)V99 COMP-3.
           05  QUANTITY    PIC 9(3).
           05  BRANCH-NO   PIC 9(4).
           05  ACCOUNT     PIC X(3).
           05  PLAN        PIC X.
               88  PLAN-GOLD    VALUE 'G' 'H'.
               88  PLAN-SILVER  VALUE 'S'.
               88  PLAN-RETIRED VALUE 'R'.
           05  AGE         PIC 9(3).
               88  WORKING-AGE  VALUE 18 THRU 64.
       01  REPLY.
           05  LOW-FLAG    PIC X.
           05  BULK-FLAG   PIC X.
           05  HOME-FLAG   PIC X.
           05  DIGIT-FLAG  PIC X.
           05  WORK-FLAG   PIC X.
           05  POINTS      PIC 9(2).
       PROCEDURE DIVISION USING REQUEST REPLY.
           MOVE 'N' TO LOW-FLAG BULK-FLAG HOME-FLAG DIGIT-FLAG
                       WORK-FLAG
           IF BALANCE < 1500.00
               MOVE 'Y' TO LOW-FLAG
           END-IF
           IF QUANTITY * 7 + 3 >= 500
               MOVE 'Y' TO BULK-FLAG
           END-IF
           IF BRANCH-NO = 4711
               MOVE 'Y' TO HOME-FLAG
           END-IF
           IF ACCOUNT IS NUMERIC
               MOVE 'Y' TO DIGIT-FLAG
           END-IF
           IF WORKING-AGE
               MOVE 'Y' TO WORK-FLAG
           END-IF
           EVALUATE TRUE
               WHEN PLAN-GOLD   MOVE 30 TO POINTS
               WHEN PLAN-SILVER MOVE 20 TO POINTS
               WHEN OTHER       MOVE 10 TO POINTS
           END-EVALUATE
           GOBACK.
