       IDENTIFICATION DIVISION.
       PROGRAM-ID. SPACED.
      * page: Programming Guide, INVDATA,
      *   ibm.com/docs/en/cobol-zos/6.4.0?topic=options-invdata
      * working rule: a zoned item's bad digit is the low half of its
      *   byte.
      * given: {"ZONED": {"hex": "404040"}, "PACKED": 1}
      * ibm: {"ZONED": 1, "PACKED": 2}
      * given: {"ZONED": 1, "PACKED": {"hex": "4040"}}
      * ibm: {"$abend": "S0C7"}
      * given: {"ZONED": {"hex": "202020"}, "PACKED": {"hex": "2020"}}
      * gnucobol: {"ZONED": 601, "PACKED": 203}
       DATA DIVISION.
       LINKAGE SECTION.
       01  AREA-1.
           05  ZONED PIC 999.
           05  PACKED PIC S999 COMP-3.
       PROCEDURE DIVISION USING AREA-1.
           COMPUTE ZONED = ZONED + 1
           COMPUTE PACKED = PACKED + 1
           GOBACK.
