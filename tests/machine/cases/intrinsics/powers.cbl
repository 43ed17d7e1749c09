       IDENTIFICATION DIVISION.
       PROGRAM-ID. POWERS.
      * page: Programming Guide 6.4, appendix A, pp. 796-797, Exponentiation
      * A literal exponent keeps 2 * 2 decimals: 1.05 ** 2 is 1.1025. An item's keeps dmax, which
      * is 2, so 1.10. 1.05 ** 20 would need 80 digits, so it is cut to dmax once: 2.65.
      * given: {"AMOUNT": "1000.00", "RATE": "0.05", "N": 2}
      * ibm: {"GROWN": "1102.50", "SHRUNK": "907.02", "BY-ITEM": "1100.00",
      *   "WIDE": "2650.00", "INVERSE": "900.00"}
      * gnucobol: {"GROWN": "1102.50", "BY-ITEM": "1102.50", "WIDE": "2653.29"}
      * 1.05 ** 30 is 4.3219; cutting each product to two decimals would give 4.03.
      * given: {"AMOUNT": "100.00", "RATE": "0.05", "N": 30}
      * ibm: {"BY-ITEM": "432.00"}
       DATA DIVISION.
       LINKAGE SECTION.
       01  AREA-1.
           05  AMOUNT  PIC 9(7)V99.
           05  RATE    PIC V99.
           05  N       PIC 99.
           05  GROWN   PIC 9(9)V99.
           05  SHRUNK  PIC 9(9)V99.
           05  BY-ITEM PIC 9(9)V99.
           05  WIDE    PIC 9(9)V99.
           05  INVERSE PIC 9(9)V99.
       PROCEDURE DIVISION USING AREA-1.
           COMPUTE GROWN = AMOUNT * (1 + RATE) ** 2
           COMPUTE SHRUNK = AMOUNT / (1 + RATE) ** 2
           COMPUTE BY-ITEM = AMOUNT * (1 + RATE) ** N
           COMPUTE WIDE = AMOUNT * (1 + RATE) ** 20
           COMPUTE INVERSE = AMOUNT * (1 + RATE) ** (- 2)
           GOBACK.
