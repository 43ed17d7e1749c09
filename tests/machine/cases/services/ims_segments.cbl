       IDENTIFICATION DIVISION.
       PROGRAM-ID. SEGMENTS.
      * The status code is bytes 11 and 12 of the PCB, or DIBSTAT. GA still delivers a segment.
      * given: {"$replies": {"IMS GHN PART-PCB": [
      *    {"IO-AREA": {"PART-ID": "P1", "STOCK": 5}, "SEGMENT-NAME": "PART"},
      *    {"status": "GA", "IO-AREA": {"PART-ID": "P2", "STOCK": 7}, "SEGMENT-NAME": "SPARE"}],
      *    "IMS ISRT ORDERS": [{"status": "II"}]}}
      * expect: {"$display": ["   PART     P1", "GA SPARE    P2", "GB SPARE    P2", "II"],
      *    "$calls": [{"call": "IMS GHN PART-PCB", "SSA1": "PART"},
      *    {"call": "IMS REPL PART-PCB", "IO-AREA": {"PART-ID": "P1", "STOCK": 6}},
      *    {"call": "IMS GHN PART-PCB", "SSA1": "PART"},
      *    {"call": "IMS REPL PART-PCB", "IO-AREA": {"PART-ID": "P2", "STOCK": 8}},
      *    {"call": "IMS GHN PART-PCB", "SSA1": "PART"},
      *    {"call": "IMS ISRT ORDERS", "PCB": 2, "WHERE PARTKEY": "P2",
      *     "IO-AREA": {"PART-ID": "P2", "STOCK": 8}}]}
      * given: {"$replies": {"IMS GHN PART-PCB": [{"status": "II"}]}}
      * expect: {"$error": "unknown status II"}
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  GET-HOLD-NEXT PIC X(4) VALUE 'GHN'.
       01  REPLACE-IT PIC X(4) VALUE 'REPL'.
       01  PART-SSA PIC X(9) VALUE 'PART'.
       01  PART.
           05  PART-ID PIC XX.
           05  STOCK PIC S999 COMP-3.
       LINKAGE SECTION.
       01  PART-PCB.
           05  FILLER PIC X(10).
           05  PCB-STATUS PIC XX.
           05  FILLER PIC X(8).
           05  SEGMENT-NAME PIC X(8).
       PROCEDURE DIVISION USING PART-PCB.
           PERFORM TEST AFTER UNTIL PCB-STATUS = 'GB'
               CALL 'CBLTDLI' USING GET-HOLD-NEXT PART-PCB PART PART-SSA
               DISPLAY PCB-STATUS ' ' SEGMENT-NAME ' ' PART-ID
               IF PCB-STATUS NOT = 'GB'
                   ADD 1 TO STOCK
                   CALL 'CBLTDLI' USING REPLACE-IT PART-PCB PART
               END-IF
           END-PERFORM
           EXEC DLI ISRT USING PCB(2) SEGMENT(PART)
               WHERE(PARTKEY = PART-ID) SEGMENT(ORDERS) FROM(PART)
           END-EXEC
           DISPLAY DIBSTAT
           GOBACK.
