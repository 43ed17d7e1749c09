       IDENTIFICATION DIVISION.
       PROGRAM-ID. MESSAGES.
      * MQOO-INPUT-SHARED is 2, MQOO-FAIL-IF-QUIESCING 8192, and MQMT-REPLY 2. An empty queue is
      * completion code 2 with reason 2033. The structures have the sizes of their versions 2 and 1.
      * given: {"$replies": {"MQOPEN": [{"Hobj": 7}],
      *    "MQGET": [{"MsgDesc": {"MQMD-REPLYTOQ": "BACK"}, "Buffer": "ping"}],
      *    "MQPUT1": [{"status": 2053}]}}
      * expect: {"$display": ["8194 0364 0684", "0 0000 7", "0 0000 4 ping.. BACK",
      *    "2 2053 2", "2 2033 4 ping.. BACK"]}
      * given: {"$replies": {"MQOPEN": [{"status": 2085, "Hobj": 7}]}}
      * expect: {"$display": ["8194 0364 0684", "2 2085 0"]}
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  CONSTANTS. COPY CMQV.
       01  OBJECT-DESCRIPTOR. COPY CMQODV.
       01  MESSAGE-DESCRIPTOR. COPY CMQMDV.
       01  GET-OPTIONS. COPY CMQGMOV.
       01  PUT-OPTIONS. COPY CMQPMOV.
       01  TRIGGER-MESSAGE. COPY CMQTML.
       01  WORDS-1 BINARY.
           05  HCONN PIC S9(9) VALUE 0.
           05  HOBJ PIC S9(9) VALUE 0.
           05  OPEN-OPTIONS PIC S9(9).
           05  BUFFER-SIZE PIC S9(9) VALUE 6.
           05  DATA-SIZE PIC S9(9).
           05  COMPLETION PIC S9(9).
           05  REASON PIC S9(9).
       01  BUFFER PIC X(6) VALUE ALL '.'.
       01  SHOWN.
           05  A PIC 9.
           05  FILLER PIC X VALUE SPACE.
           05  B PIC 9(4).
           05  FILLER PIC X VALUE SPACE.
           05  C PIC 9.
       01  D PIC 9(4).
       01  E PIC 9(4).
       PROCEDURE DIVISION.
           COMPUTE OPEN-OPTIONS B =
               MQOO-INPUT-SHARED + MQOO-FAIL-IF-QUIESCING
           MOVE LENGTH OF MQMD TO D
           MOVE LENGTH OF MQTM TO E
           DISPLAY B ' ' D ' ' E
           MOVE 'ASKED' TO MQOD-OBJECTNAME
           CALL 'MQOPEN' USING HCONN MQOD OPEN-OPTIONS HOBJ
               COMPLETION REASON
           MOVE HOBJ TO C
           PERFORM TAKE-CODES
           DISPLAY SHOWN
           IF COMPLETION NOT = MQCC-OK GOBACK END-IF
           PERFORM GET-ONE
           MOVE MQMD-REPLYTOQ TO MQOD-OBJECTNAME
           MOVE MQMT-REPLY TO MQMD-MSGTYPE C
           CALL 'MQPUT1' USING HCONN MQOD MQMD MQPMO DATA-SIZE BUFFER
               COMPLETION REASON
           PERFORM TAKE-CODES
           DISPLAY SHOWN.
       GET-ONE.
           CALL 'MQGET' USING HCONN HOBJ MQMD MQGMO BUFFER-SIZE BUFFER
               DATA-SIZE COMPLETION REASON
           PERFORM TAKE-CODES
           MOVE DATA-SIZE TO C
           DISPLAY SHOWN ' ' BUFFER ' ' MQMD-REPLYTOQ.
       TAKE-CODES.
           MOVE COMPLETION TO A
           MOVE REASON TO B.
