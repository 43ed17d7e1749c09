       IDENTIFICATION DIVISION.
       PROGRAM-ID. CURRENCIES.
      *NUMVAL-C of one argument takes the program's currency sign.
      * given: {"WRITTEN": "F12.50"}
      * expect: {"AMOUNT": "12.50"}
      * given: {"WRITTEN": "F 3.25CR"}
      * expect: {"AMOUNT": "-3.25"}
       ENVIRONMENT DIVISION.
       CONFIGURATION SECTION.
       SPECIAL-NAMES. CURRENCY SIGN IS "F".
       DATA DIVISION.
       LINKAGE SECTION.
       01  RESULTS.
           05  WRITTEN PIC X(10).
           05  AMOUNT PIC S999V99.
       PROCEDURE DIVISION USING RESULTS.
           COMPUTE AMOUNT = FUNCTION NUMVAL-C(WRITTEN)
           GOBACK.
