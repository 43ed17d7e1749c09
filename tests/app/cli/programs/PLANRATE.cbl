       IDENTIFICATION DIVISION.
       PROGRAM-ID. PLANRATE.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
           EXEC SQL INCLUDE SQLCA END-EXEC.
       01  H-RATE           PIC S9(3)V99 COMP-3.
       LINKAGE SECTION.
       01  WANTED           PIC X.
       01  PRICE            PIC S9(5)V99.
       PROCEDURE DIVISION USING WANTED PRICE.
           EXEC SQL
               SELECT RATE INTO :H-RATE FROM PLANS
               WHERE PLAN_ID = :WANTED
           END-EXEC
           IF SQLCODE = 0
               COMPUTE PRICE = H-RATE * 2
           ELSE
               MOVE ZERO TO PRICE
           END-IF
           GOBACK.
