       IDENTIFICATION DIVISION.
       PROGRAM-ID. OVERLAP.
      * The hazard names the PERFORM whose return is in doubt.
      * page: Language Reference, Basic PERFORM statement,
      *   ibm.com/docs/en/SS6SG3_6.4.0/lr/ref/rlpsperf1.html
      * given: {}
      * ibm: {"$error": "PERFORM at overlapping_performs.cbl:13 meets overlapping"}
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
