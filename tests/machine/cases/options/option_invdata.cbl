       CBL INVDATA,LIB,OPT(2),FLAG(I,I),NOCMPR2,LP(32)
       IDENTIFICATION DIVISION.
       PROGRAM-ID. INVALID1.
      * page: Programming Guide 6.4, ibm.com/docs/en/cobol-zos/6.4.0?topic=options-invdata
      * given: {"N": 5}
      * expect: {"N": 6}
      * given: {"N": {"hex": "40F5"}}
      * ibm: {"$error": "what INVDATA does with an invalid number is not modelled"}
       DATA DIVISION.
       LINKAGE SECTION.
       01  N PIC 99.
       PROCEDURE DIVISION USING N.
           ADD 1 TO N
           GOBACK.
