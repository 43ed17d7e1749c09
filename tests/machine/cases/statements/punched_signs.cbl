       IDENTIFICATION DIVISION.
       PROGRAM-ID. PUNCHED.
      *GnuCOBOL punches the sign of a zoned item when it reads it, but
      *not on the left of a test against an integer, nor to add zero.
      * working rule: IBM changes a sign only where it stores a result.
      * given: {}
      * ibm: {"MOVED": "15", "TESTED": "15", "RIGHT-SIDE": "15",
      *   "ADDED": "1E", "COPIED": "15"}
      * gnucobol: {"MOVED": "1E", "TESTED": "15", "RIGHT-SIDE": "1E",
      *   "ADDED": "15", "COPIED": "15"}
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  HOLDER.
           05  AMOUNT PIC S99.
       01  ALIKE PIC S99.
       01  WIDER PIC 999.
       LINKAGE SECTION.
       01  RESULTS.
           05  MOVED PIC XX.
           05  TESTED PIC XX.
           05  RIGHT-SIDE PIC XX.
           05  ADDED PIC XX.
           05  COPIED PIC XX.
       PROCEDURE DIVISION USING RESULTS.
           MOVE "15" TO HOLDER
           MOVE AMOUNT TO WIDER
           MOVE HOLDER TO MOVED
           MOVE "15" TO HOLDER
           IF AMOUNT = 15 MOVE HOLDER TO TESTED END-IF
           IF WIDER = AMOUNT MOVE HOLDER TO RIGHT-SIDE END-IF
           MOVE "15" TO HOLDER
           ADD 0 TO AMOUNT
           MOVE HOLDER TO ADDED
           MOVE "15" TO HOLDER
           MOVE AMOUNT TO ALIKE
           MOVE HOLDER TO COPIED
           GOBACK.
