       IDENTIFICATION DIVISION.
       PROGRAM-ID. SIGNS.
      * Every signed operand of INSPECT counts as its digits. IBM hides
      * the zone of the sign and puts it back, whatever the item holds.
      * page: ILE COBOL Language Reference, INSPECT statement
      * page: IBM's technote "COBOL INSPECT of signed-numeric field may
      *   give an unexpected sign result",
      *   ibm.com/support/docview.wss?uid=swg21002559
      * given: {}
      * ibm: {"FOUND": "*J*J", "PADDED": -12, "BLANKS": "000"}
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  MINUS-1 PIC S9 VALUE -1.
       01  HOLDER.
           05  AMOUNT PIC S9(4).
       LINKAGE SECTION.
       01  RESULTS.
           05  FOUND PIC X(4).
           05  PADDED PIC S9(4).
           05  BLANKS PIC X(4).
       PROCEDURE DIVISION USING RESULTS.
           MOVE '1J1J' TO FOUND
           INSPECT FOUND REPLACING ALL MINUS-1 BY '*'
           MOVE '  1K' TO HOLDER
           INSPECT AMOUNT REPLACING LEADING SPACE BY ZERO
           MOVE AMOUNT TO PADDED
           MOVE SPACES TO HOLDER
           INSPECT AMOUNT CONVERTING SPACE TO ZERO
           MOVE HOLDER TO BLANKS
           GOBACK.
