       IDENTIFICATION DIVISION.
       PROGRAM-ID. MENU.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  TYPED     PIC X(12).
       01  COMMAND   PIC X(4).
       01  ARGUMENT  PIC X(3).
       01  ANSWER    PIC X.
       01  LOCKED    PIC X VALUE 'Y'.
       PROCEDURE DIVISION.
       ASK.
           DISPLAY 'COMMAND?'
           ACCEPT TYPED
           MOVE SPACES TO COMMAND ARGUMENT
           UNSTRING TYPED DELIMITED BY ',' INTO COMMAND ARGUMENT
           EVALUATE COMMAND
               WHEN 'END'  STOP RUN
               WHEN 'HELP' DISPLAY 'OPEN, DROP OR END'
               WHEN 'OPEN' MOVE 'N' TO LOCKED
               WHEN 'DROP' GO TO DROP-ITEM
               WHEN OTHER  DISPLAY 'WHAT?'
           END-EVALUATE
           GO TO ASK.
       DROP-ITEM.
           IF LOCKED = 'Y'
               DISPLAY 'LOCKED'
               GO TO ASK.
           IF ARGUMENT NOT NUMERIC
               DISPLAY 'NO NUMBER'
               GO TO ASK.
       MAKE-SURE.
           ACCEPT ANSWER
           IF ANSWER = 'N' GO TO ASK.
           IF ANSWER NOT = 'Y' GO TO MAKE-SURE.
           DISPLAY 'DROPPED ' ARGUMENT
           GO TO ASK.
