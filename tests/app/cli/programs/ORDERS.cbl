       IDENTIFICATION DIVISION.
       PROGRAM-ID. ORDERS.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  WS-FREE-FROM    PIC 9(3)V99 VALUE 250.
       LINKAGE SECTION.
       01  REQUEST.
           05  PRICE       PIC 9(3)V99.
           05  ZONE        PIC X.
           05  MEMBER      PIC X.
               88  IS-GOLD VALUE 'G' 'P'.
       01  REPLY.
           05  TAX         PIC 9(3)V99.
           05  REBATE      PIC 9(3)V99.
           05  POSTAGE     PIC 9(3)V99.
           05  DEPOT       PIC X(5).
       PROCEDURE DIVISION USING REQUEST REPLY.
           COMPUTE TAX ROUNDED = PRICE * 0.075
           MOVE ZERO TO REBATE
           IF IS-GOLD
               COMPUTE REBATE = PRICE * 0.035
           END-IF
           IF PRICE < WS-FREE-FROM
               COMPUTE POSTAGE = 4 * 3
           ELSE
               MOVE ZERO TO POSTAGE
           END-IF
           IF ZONE > 'M'
               MOVE 'NORTH' TO DEPOT
           ELSE
               MOVE 'SOUTH' TO DEPOT
           END-IF
           GOBACK.
