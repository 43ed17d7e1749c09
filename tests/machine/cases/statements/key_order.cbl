       IDENTIFICATION DIVISION.
       PROGRAM-ID. KEYORDER.
      * page: Programming Guide 6.4,
      * ibm.com/docs/en/cobol-zos/6.4?topic=table-doing-binary-search-search-all
      * given: {"WANTED": 7, "K(1)": 9, "K(2)": 7, "K(3)": 2}
      * expect: {"FOUND": 2}
      * given: {"WANTED": 8, "K(1)": 9, "K(2)": 7, "K(3)": 2}
      * expect: {"FOUND": 0}
      * given: {"WANTED": 7, "K(1)": 9, "K(2)": 7, "K(3)": 8}
      * expect: {"$error": "row 3 belongs before row 2"}
       DATA DIVISION.
       LINKAGE SECTION.
       01  AREA-1.
           05  WANTED PIC 9.
           05  FOUND  PIC 9.
           05  ONE-ROW OCCURS 3 DESCENDING KEY K INDEXED BY IX.
               10  K PIC 9.
       PROCEDURE DIVISION USING AREA-1.
           SEARCH ALL ONE-ROW
               AT END MOVE 0 TO FOUND
               WHEN K(IX) = WANTED SET FOUND TO IX
           END-SEARCH
           GOBACK.
