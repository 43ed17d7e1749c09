       IDENTIFICATION DIVISION.
       PROGRAM-ID. FAULTS.
      *Faults that the gnucobol dialect has and ibm must not have.
      * page: COBOL for OS/390 Language Reference, Floating Insertion
      *   Editing
      * page: ILE COBOL Language Reference, Elementary Moves, on
      *   de-editing
      * page: Language Reference, INSPECT, Comparison cycle,
      *   ibm.com/support/knowledgecenter/SS6SG3_6.1.0
      *   /com.ibm.cobol61.ent.doc/PGandLR/ref/rlpsinspb.html
      * given: {}
      * ibm: {"CENTS": " $1.25", "THOUSANDS": " $123,456",
      *   "SIGNED-1": "   $5", "DEBIT": -7, "PHRASES": "xxB",
      *   "BOUNDED": ",A.A,", "OVER": "N", "NEAR": "N"}
      * gnucobol: {"CENTS": " $1.00", "THOUSANDS": "  $23,456",
      *   "SIGNED-1": "-  $5", "DEBIT": 7, "PHRASES": "Ayy",
      *   "BOUNDED": ",A.x,", "OVER": "Y", "NEAR": "Y"}
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  OWED PIC 9DB.
       01  COUNTER PIC 99 COMP-3 VALUE 99.
       01  ALMOST COMP-2 VALUE 1.00000001.
       LINKAGE SECTION.
       01  RESULTS.
           05  CENTS PIC $$$.$$.
           05  THOUSANDS PIC $,$$$,$$9.
           05  SIGNED-1 PIC -$$$9.
           05  DEBIT PIC S9.
           05  PHRASES PIC XXX.
           05  BOUNDED PIC X(5).
           05  OVER PIC X.
           05  NEAR PIC X.
       PROCEDURE DIVISION USING RESULTS.
           COMPUTE CENTS = 1.25
           COMPUTE THOUSANDS = 123456
           MOVE 5 TO SIGNED-1
           MOVE -7 TO OWED
           MOVE OWED TO DEBIT
           MOVE "AAB" TO PHRASES
           INSPECT PHRASES REPLACING ALL "AB" BY "yy" ALL "AA" BY "xx"
           MOVE ",A.A," TO BOUNDED
           INSPECT BOUNDED REPLACING ALL "A" BY "x" AFTER "." BEFORE ","
           MOVE "N" TO OVER NEAR
           ADD 1 TO COUNTER
           IF COUNTER > 99 MOVE "Y" TO OVER END-IF
           IF ALMOST = 1 MOVE "Y" TO NEAR END-IF
           GOBACK.
