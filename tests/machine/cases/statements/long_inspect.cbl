      * INSPECT of one character over an item of several hundred bytes.
      * The marks are at 2, 256, 257, 513 and 600, and the point at 300.
      * given: {"MARK": "*"}
      * expect: {"MARKS": 5, "LATER": 2, "CHANGED": 3, "KEPT": 2}
      * given: {"MARK": "-"}
      * expect: {"MARKS": 0, "LATER": 0, "CHANGED": 0, "KEPT": 0}
       IDENTIFICATION DIVISION.
       PROGRAM-ID. LONGSCAN.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  WIDE PIC X(600).
       LINKAGE SECTION.
       01  RESULTS.
           05  MARK PIC X.
           05  MARKS PIC 999.
           05  LATER PIC 999.
           05  CHANGED PIC 999.
           05  KEPT PIC 999.
       PROCEDURE DIVISION USING RESULTS.
           MOVE SPACES TO WIDE
           MOVE MARK TO WIDE(2:1) WIDE(256:1) WIDE(257:1) WIDE(513:1)
                        WIDE(600:1)
           MOVE "." TO WIDE(300:1)
           MOVE 0 TO MARKS LATER CHANGED KEPT
           INSPECT WIDE TALLYING MARKS FOR ALL "*"
           INSPECT WIDE TALLYING LATER FOR ALL "*" AFTER "."
           INSPECT WIDE REPLACING ALL "*" BY "+" BEFORE "."
           INSPECT WIDE TALLYING CHANGED FOR ALL "+"
           INSPECT WIDE TALLYING KEPT FOR ALL "*"
           GOBACK.
