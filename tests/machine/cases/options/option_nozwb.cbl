       CBL NOZWB,DS(S),CP(500),CURRENCY('F')
       IDENTIFICATION DIVISION.
       PROGRAM-ID. OPTIONS1.
      * page: Programming Guide 6.4, ibm.com/docs/en/cobol-zos/6.4.0?topic=options-zwb
      * page: Programming Guide 6.4, ibm.com/docs/en/cobol-zos/6.4.0?topic=options-dispsign
      * In code page 500, X'4A' is a left bracket; in 037 it is the cent sign.
      * given: {"N": -123, "P": 222}
      * ibm: {"FLAGS": "NYY", "PRICE": " F222", "$display": ["-123 +222 333"]}
       DATA DIVISION.
       LINKAGE SECTION.
       01  AREA-1.
           05  N     PIC S999.
           05  P     PIC S999 COMP-3.
           05  U     PIC 999 COMP.
           05  FLAGS PIC XXX.
           05  PRICE PIC FFFF9.
       PROCEDURE DIVISION USING AREA-1.
           MOVE '[' TO FLAGS
           IF FLAGS = X'4A' MOVE 'NNY' TO FLAGS END-IF
           IF N = '123' MOVE 'Y' TO FLAGS(1:1) END-IF
           IF N = '12L' MOVE 'Y' TO FLAGS(2:1) END-IF
           MOVE P TO PRICE
           MOVE 333 TO U
           DISPLAY N ' ' P ' ' U
           GOBACK.
