      * Searches, variable tables, CORRESPONDING, INITIALIZE.
       IDENTIFICATION DIVISION.
       PROGRAM-ID. TABLES.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  RATES VALUE 'A9pA5qB7rB2sC1t'.
           05  RATE OCCURS 5 ASCENDING KEY BAND DESCENDING KEY STAGE
                    INDEXED BY X Y.
               10  BAND PIC X.
                   88  BAND-B VALUE 'B'.
               10  STAGE PIC 9.
               10  CODE-1 PIC X.
       01  N PIC 9.
       01  ORDERS.
           05  COUNT-1 PIC 9 VALUE 2.
           05  LINE-1 PIC XX OCCURS 1 TO 4 DEPENDING ON COUNT-1.
           05  TAIL PIC X.
       01  OLD.
           05  A PIC 99 VALUE 12.
           05  G.
               10  B PIC 99 VALUE 90.
               10  FILLER PIC X VALUE '*'.
           05  C PIC XX VALUE 'cc'.
           05  D PIC 9 OCCURS 2 VALUE 7.
       01  LATER.
           05  C PIC X(3) VALUE '---'.
           05  G.
               10  FILLER PIC X VALUE '-'.
               10  B PIC 99 VALUE 20.
           05  A PIC 999 VALUE 1.
           05  D PIC 9 OCCURS 2 VALUE 3.
       PROCEDURE DIVISION.
           PERFORM VARYING N FROM 1 BY 1 UNTIL N > 8
               SEARCH ALL RATE
                   AT END DISPLAY N ' NONE'
                   WHEN BAND-B(X) AND STAGE(X) = N
                       DISPLAY N ' ' CODE-1(X)
               END-SEARCH
           END-PERFORM
           SET Y TO 2
           SEARCH RATE VARYING Y
               WHEN STAGE(Y) = 9 DISPLAY 'NINE'
               WHEN STAGE(Y) < 3 DISPLAY CODE-1(Y - 1) CODE-1(Y + 1)
           END-SEARCH
           SET Y DOWN BY 2 SET N TO Y DISPLAY N RATE(N)(2:)
           MOVE 'ab' TO LINE-1(1) LINE-1(2) MOVE '!' TO TAIL
           MOVE FUNCTION LENGTH(ORDERS) TO N DISPLAY ORDERS N
           MOVE 3 TO COUNT-1 MOVE '3uuvvww?' TO ORDERS
           DISPLAY ORDERS TAIL
           ADD CORRESPONDING OLD TO LATER
               ON SIZE ERROR DISPLAY 'TOO LARGE'
           END-ADD
           DISPLAY LATER
           MOVE CORRESPONDING OLD TO LATER DISPLAY LATER
           INITIALIZE LATER REPLACING NUMERIC BY N ALPHANUMERIC BY 'z'
           DISPLAY LATER
           INITIALIZE LATER REPLACING NUMERIC BY 41 DISPLAY LATER
           INITIALIZE LATER DISPLAY '[' LATER ']'
           INITIALIZE LATER WITH FILLER ALL TO VALUE DISPLAY LATER
           INITIALIZE RATE(2) RATES(8:2) DISPLAY RATES
           GOBACK.
