       IDENTIFICATION DIVISION.
       PROGRAM-ID. AMOUNTS.
       DATA DIVISION.
       LINKAGE SECTION.
       01  REQUEST.
           05  PRICE       PIC 9(3)V99.
           05  WEIGHT      PIC 9(3).
           05  PARCELS     PIC 9(3).
           05  CHANGE      PIC S9(3).
       01  REPLY.
           05  TAX         PIC 9(3)V99.
           05  SHARE       PIC 9(3).
           05  LOAD        PIC 9(3).
           05  DISTANCE    PIC 9(3).
       PROCEDURE DIVISION USING REQUEST REPLY.
           COMPUTE TAX ROUNDED = PRICE * 0.075
           DIVIDE WEIGHT BY 7 GIVING SHARE
           COMPUTE LOAD = PARCELS + 400
           MOVE CHANGE TO DISTANCE
           GOBACK.
