       PROCESS TRUNC(BIN)
       IDENTIFICATION DIVISION.
       PROGRAM-ID. TRUNCBIN.
      *A store is cut to the bytes, but SIZE ERROR follows the PICTURE.
      * page: Programming Guide, TRUNC,
      *   ibm.com/support/knowledgecenter/SS6SG3_6.3.0/pg/ui/up4060.html
      * page: ILE COBOL Language Reference, SIZE ERROR phrases, and
      *   DIVIDE
      * given: {"BIG": 123456, "GUARDED": 9999}
      * ibm: {"CUT": -7616, "GUARDED": 9999}
       DATA DIVISION.
       LINKAGE SECTION.
       01  AREA-1.
           05  BIG PIC 9(6).
           05  CUT PIC S9(4) COMP.
           05  GUARDED PIC S9(4) COMP.
       PROCEDURE DIVISION USING AREA-1.
           MOVE BIG TO CUT
           ADD 1 TO GUARDED ON SIZE ERROR CONTINUE END-ADD
           GOBACK.
