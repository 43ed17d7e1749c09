       IDENTIFICATION DIVISION.
       PROGRAM-ID. CURSOR1.
      * A null leaves its host variable alone and makes the indicator negative; so does no row.
      * A negative indicator sends null, and a VARCHAR is as long as its length says.
      * given: {"CUSTOMER": "C1", "$replies": {"SQL FETCH DUE": [
      *    {"AMOUNT": "10.50", "NOTE": "ab"}, {"AMOUNT": null, "NOTE": "cde"},
      *    {"AMOUNT": "-0.25", "NOTE": ""}]}}
      * expect: {"TOTAL": "10.25", "$display": ["01050 2 ab", "01050 3 cde", "00025 0"],
      *    "$calls": [{"call": "SQL OPEN DUE", "WHERE CUSTOMER": "C1"},
      *    {"call": "SQL FETCH DUE"}, {"call": "SQL UPDATE BILL", "PAID": "10.50", "NOTE": "ab"},
      *    {"call": "SQL FETCH DUE"}, {"call": "SQL UPDATE BILL", "PAID": null, "NOTE": "cde"},
      *    {"call": "SQL FETCH DUE"}, {"call": "SQL UPDATE BILL", "PAID": "-0.25", "NOTE": ""},
      *    {"call": "SQL FETCH DUE"}, {"call": "SQL CLOSE DUE"}, {"call": "SQL COMMIT"}]}
      * WHENEVER holds for the statements below it in the text, whichever runs first.
      * given: {"CUSTOMER": "C1", "$replies": {"SQL FETCH DUE": [{"AMOUNT": 1, "NOTE": "a"}],
      *    "SQL UPDATE BILL": [{"status": -911}], "SQL ROLLBACK": [{"status": -926}]}}
      * expect: {"TOTAL": "1.00", "$display": ["00100 1 a", "-911 40001", "-926"],
      *    "$calls": [{"call": "SQL OPEN DUE", "WHERE CUSTOMER": "C1"}, {"call": "SQL FETCH DUE"},
      *    {"call": "SQL UPDATE BILL", "PAID": "1.00", "NOTE": "a"}, {"call": "SQL ROLLBACK"}]}
      * given: {"CUSTOMER": "C1", "$replies": {"SQL OPEN DUE": [{"status": -904}]}}
      * expect: {"TOTAL": "0.00", "$display": ["-904 57011", " 000"]}
      * given: {"$replies": {"SQL FETCH DUE": [{"NOTE": null}]}}
      * expect: {"$error": "has no indicator variable"}
      * given: {"$replies": {"SQL FETCH DUE": [{"NOTE": "longer"}]}}
      * expect: {"$display": ["00000 4 long"]}
       DATA DIVISION.
       WORKING-STORAGE SECTION.
           EXEC SQL INCLUDE SQLCA END-EXEC.
           EXEC SQL DECLARE DUE CURSOR FOR SELECT AMOUNT, NOTE FROM BILL
               WHERE CUSTOMER = :CUSTOMER FOR UPDATE END-EXEC.
       01  AMOUNT PIC S999V99 COMP-3 VALUE 0.
       01  AMOUNT-NULL PIC S9(4) COMP.
       01  REMARK.
           49  REMARK-SIZE PIC S9(4) COMP.
           49  REMARK-TEXT PIC X(4).
       01  DIGITS PIC 9(5).
       01  DIGIT PIC 9.
       01  SHOWN PIC -999.
       LINKAGE SECTION.
       01  AREA-1.
           05  CUSTOMER PIC XX.
           05  TOTAL PIC S999V99.
       PROCEDURE DIVISION USING AREA-1.
           EXEC SQL WHENEVER SQLERROR GO TO FAILED END-EXEC
           EXEC SQL WHENEVER NOT FOUND GO TO DONE END-EXEC
           MOVE 0 TO TOTAL
           EXEC SQL OPEN DUE END-EXEC.
       NEXT-ROW.
           MOVE SPACES TO REMARK-TEXT
           EXEC SQL FETCH DUE INTO :AMOUNT :AMOUNT-NULL, :REMARK
           END-EXEC
           IF AMOUNT-NULL >= 0 ADD AMOUNT TO TOTAL END-IF
           COMPUTE DIGITS = FUNCTION ABS(AMOUNT) * 100
           MOVE REMARK-SIZE TO DIGIT
           DISPLAY DIGITS ' ' DIGIT ' ' REMARK-TEXT
           EXEC SQL UPDATE BILL SET PAID = :AMOUNT :AMOUNT-NULL,
               NOTE = :REMARK WHERE CURRENT OF DUE END-EXEC
           GO TO NEXT-ROW.
       DONE.
           EXEC SQL CLOSE DUE END-EXEC
           EXEC SQL COMMIT END-EXEC
           GOBACK.
       FAILED.
           EXEC SQL WHENEVER SQLERROR CONTINUE END-EXEC
           MOVE SQLCODE TO SHOWN
           DISPLAY SHOWN ' ' SQLSTATE
           EXEC SQL ROLLBACK END-EXEC
           MOVE SQLCODE TO SHOWN
           DISPLAY SHOWN
           GOBACK.
