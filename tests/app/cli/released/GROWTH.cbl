       IDENTIFICATION DIVISION.
       PROGRAM-ID. GROWTH.
      * The first release cut the square, and proved the lock for a first call alone.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  CALLS PIC 9 VALUE 0.
       LINKAGE SECTION.
       01  LK.
           05  RATE   PIC V99.
           05  GROWN  PIC 9(5)V99.
           05  LOCK-FLAG PIC X.
       PROCEDURE DIVISION USING LK.
           COMPUTE GROWN = 1000 * (1 + RATE) ** 2
           ADD 1 TO CALLS
           IF CALLS > 2 MOVE 'Y' TO LOCK-FLAG
           ELSE MOVE 'N' TO LOCK-FLAG END-IF
           GOBACK.
