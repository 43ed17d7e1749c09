       IDENTIFICATION DIVISION.
       PROGRAM-ID. INVOICE.
       DATA DIVISION.
       LINKAGE SECTION.
       01  REQUEST.
           05  PRICE       PIC 9(3)V99.
           05  QUANTITY    PIC 9(2).
           05  REGION      PIC X.
           05  MEMBER      PIC X.
       01  REPLY.
           05  NET         PIC 9(4)V99.
           05  TAX         PIC 9(3)V99.
           05  FREIGHT     PIC 9(2).
           05  REBATE      PIC 9(2).
           05  REMARK      PIC X(5).
       PROCEDURE DIVISION USING REQUEST REPLY.
       PRICING.
           INITIALIZE REPLY
           MULTIPLY PRICE BY QUANTITY GIVING NET
               ON SIZE ERROR MOVE 'LARGE' TO REMARK
           END-MULTIPLY.
       TAXING.
           COMPUTE TAX = NET * 0.075.
       SHIPPING.
           EVALUATE REGION
               WHEN 'N'
               WHEN 'S'
                   MOVE 5 TO FREIGHT
               WHEN 'W'
                   MOVE 9 TO FREIGHT
           END-EVALUATE.
       REBATING.
           IF QUANTITY > 10
               MOVE 1 TO REBATE
               IF NET > 500
                   ADD 2 TO REBATE.
           GOBACK.
