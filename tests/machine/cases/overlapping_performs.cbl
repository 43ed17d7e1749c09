       IDENTIFICATION DIVISION.
       PROGRAM-ID. OVERLAP.
      * The hazard names the PERFORM whose return is in doubt.
      * given: {}
      * ibm: {"$error": "PERFORM at overlapping_performs.cbl:11 meets overlapping"}
       PROCEDURE DIVISION.
       MAIN.
           PERFORM A THRU B
           GO TO C.
       A.
           PERFORM B THRU C.
       B.
           DISPLAY 'B'.
       C.
           DISPLAY 'C'.
