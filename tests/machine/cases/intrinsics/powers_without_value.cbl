       IDENTIFICATION DIVISION.
       PROGRAM-ID. NOPOWER.
      * page: Language Reference 6.3, SIZE ERROR phrases,
      * ibm.com/docs/en/cobol-zos/6.3?topic=operations-size-error-phrases
      * given: {"B": 0, "N": 0, "F": "1.0"}
      * ibm: {"WHOLE": 1, "FLAGS": "YN"}
      * given: {"B": 0, "N": -1, "F": "1.0"}
      * ibm: {"$abend": "U4038"}
      * given: {"B": -4, "N": 1, "F": "0.5"}
      * ibm: {"WHOLE": -4, "ROOT": 2, "FLAGS": "NY"}
       DATA DIVISION.
       LINKAGE SECTION.
       01  AREA-1.
           05  B     PIC S9.
           05  N     PIC S9.
           05  F     PIC 9V9.
           05  WHOLE PIC S99.
           05  ROOT  PIC S99.
           05  FLAGS PIC XX.
       PROCEDURE DIVISION USING AREA-1.
           MOVE 'NN' TO FLAGS
           COMPUTE WHOLE = B ** N
               ON SIZE ERROR MOVE 'Y' TO FLAGS(1:1) END-COMPUTE
           COMPUTE ROOT = B ** F
               ON SIZE ERROR MOVE 'Y' TO FLAGS(2:1) END-COMPUTE
           COMPUTE WHOLE = B ** N
           COMPUTE ROOT = B ** F
           GOBACK.
