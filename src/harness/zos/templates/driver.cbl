       IDENTIFICATION DIVISION.
       PROGRAM-ID. CQDRIVER.
      * RUNS THE FIXTURES OF COBEQ KIT {{kit}}. THE PARM IS ONE OF:
      *   START    EMPTIES THE RESULTS AND THE LOG.
      *   RUN      CALLS THE PROGRAM FOR EACH FIXTURE THAT IS LEFT.
      *   NOTE X   RECORDS HOW THE STEP BEFORE HAS ENDED.
      *   CLOSE    FINISHES A FIXTURE WITH WHICH A STEP HAS ENDED.
      *   COLLECT  MOVES THE DISPLAYED LINES TO THE RESULTS.
       ENVIRONMENT DIVISION.
       INPUT-OUTPUT SECTION.
       FILE-CONTROL.
           SELECT CQ-FIXTURES ASSIGN TO CQFIXT
               FILE STATUS IS CQ-FIXTURES-STATUS.
           SELECT CQ-RESULTS ASSIGN TO CQRESULT
               FILE STATUS IS CQ-RESULTS-STATUS.
           SELECT CQ-LOG ASSIGN TO CQLOG
               FILE STATUS IS CQ-STATUS.
{{selects}}
       DATA DIVISION.
       FILE SECTION.
       FD  CQ-FIXTURES RECORDING MODE IS F BLOCK CONTAINS 0 RECORDS.
       01  CQ-FIXTURES-RECORD          PIC X(80).
       FD  CQ-RESULTS RECORDING MODE IS F BLOCK CONTAINS 0 RECORDS.
       01  CQ-RESULTS-RECORD           PIC X(80).
       FD  CQ-LOG RECORDING MODE IS F BLOCK CONTAINS 0 RECORDS.
       01  CQ-LOG-RECORD               PIC X(121).
{{descriptions}}
       WORKING-STORAGE SECTION.
{{state}}
       01  CQ-COMMON-IMAGE             PIC X({{imageSize}}).
       01  CQ-COMMON-MASK              PIC X({{imageSize}}).
       01  CQ-WANTED                   PIC X({{blocks}}).
{{areas}}
       01  CQ-IN.
           05  CQ-IN-KIND              PIC X.
           05  CQ-IN-SLOT              PIC 9(3).
           05  CQ-IN-POSITION          PIC 9(9).
           05  CQ-IN-SIZE              PIC 9(3).
           05  CQ-IN-DATA              PIC X(64).
       01  CQ-OUT.
           05  CQ-OUT-KIND             PIC X.
           05  CQ-OUT-SLOT             PIC 9(3).
           05  CQ-OUT-POSITION         PIC 9(9).
           05  CQ-OUT-SIZE             PIC 9(3).
           05  CQ-OUT-DATA             PIC X(64).
      * THE LETTER AND THE FLOAT SHOW WHAT KIND OF MACHINE THIS IS.
       01  CQ-STAMP.
           05  CQ-STAMP-FLOAT          COMP-1.
           05  CQ-STAMP-LETTER         PIC X VALUE 'A'.
           05  CQ-STAMP-CLOCK          PIC X(21).
           05  CQ-STAMP-CODE           PIC S9(9) SIGN LEADING SEPARATE
                                       VALUE ZERO.
       01  CQ-ORDER                    PIC X(16).
       01  CQ-PROGRAM                  PIC X(30).
       01  CQ-FIXTURES-STATUS          PIC XX.
       01  CQ-RESULTS-STATUS           PIC XX.
       01  CQ-STATUS                   PIC XX.
           88  CQ-FILE-IS-WELL         VALUE '00' THRU '09' '97'.
       01  CQ-FAULT                    PIC X(64).
       01  CQ-PROGRESS                 PIC X VALUE 'E'.
           88  CQ-BETWEEN-FIXTURES     VALUE 'E'.
           88  CQ-WAS-GATHERING        VALUE 'U' 'Y'.
       01  CQ-STEP-SWITCH              PIC X VALUE 'N'.
           88  CQ-STEP-IS-OVER         VALUE 'Y'.
       01  CQ-LAST                     PIC 9(9) VALUE ZERO.
       01  CQ-TOTAL                    PIC 9(9) VALUE ZERO.
       01  CQ-COUNT                    PIC 9(9) VALUE ZERO.
       01  CQ-SLOT                     PIC 9(3).
       01  CQ-ACTION                   PIC X(5).
       01  CQ-LAST-KIND                PIC X.
       01  CQ-BLOCK                    PIC 9(9) COMP.
       01  CQ-AT                       PIC 9(9) COMP.
       01  CQ-LENGTH                   PIC 9(9) COMP.
       01  CQ-NUMBER                   PIC 9(9) COMP.
       01  CQ-BUFFER                   PIC X(32768).
       LINKAGE SECTION.
       01  CQ-PARM.
           05  CQ-PARM-LENGTH          PIC S9(4) COMP.
           05  CQ-PARM-TEXT            PIC X(100).
       PROCEDURE DIVISION USING CQ-PARM.
       CQ-MAIN.
           MOVE 1 TO CQ-STAMP-FLOAT
           MOVE SPACES TO CQ-ORDER
           IF CQ-PARM-LENGTH > 0
               MOVE CQ-PARM-TEXT (1:CQ-PARM-LENGTH) TO CQ-ORDER
           END-IF
           EVALUATE CQ-ORDER (1:5)
               WHEN 'START' PERFORM CQ-START
               WHEN 'RUN  ' PERFORM CQ-RESUME
                            PERFORM CQ-RUN
               WHEN 'NOTE ' PERFORM CQ-NOTE
               WHEN 'CLOSE' PERFORM CQ-RESUME
               WHEN 'COLLE' PERFORM CQ-COLLECT
               WHEN OTHER   DISPLAY 'COBEQ: THE PARM IS NOT KNOWN'
                            PERFORM CQ-GIVE-UP
           END-EVALUATE
           MOVE 0 TO RETURN-CODE
           GOBACK.
       CQ-START.
           PERFORM CQ-OPEN-FIXTURES
           OPEN OUTPUT CQ-RESULTS
           PERFORM CQ-CHECK-RESULTS
           PERFORM CQ-ECHO
           PERFORM CQ-READ-FIXTURES
           PERFORM CQ-ECHO
           PERFORM CQ-READ-FIXTURES UNTIL CQ-IN-KIND = 'Z'
           CLOSE CQ-FIXTURES
           PERFORM CQ-CLOSE-RESULTS
           OPEN OUTPUT CQ-LOG
           CLOSE CQ-LOG.
       CQ-NOTE.
           PERFORM CQ-EXTEND-RESULTS
           MOVE CQ-ORDER (6:) TO CQ-OUT-DATA
           MOVE 'X' TO CQ-OUT-KIND
           PERFORM CQ-WRITE-TEXT
           PERFORM CQ-CLOSE-RESULTS.
      * A FIXTURE THAT WAS BEGUN AND NOT FINISHED HAS ENDED ITS STEP.
       CQ-RESUME.
           DISPLAY 'COBEQ STEP'
           PERFORM CQ-SURVEY
           IF NOT CQ-BETWEEN-FIXTURES
               MOVE SPACES TO CQ-FAULT
               PERFORM CQ-EXTEND-RESULTS
               IF CQ-WAS-GATHERING
                   MOVE 'ITS STEP ENDED WHILE IT GATHERED THE OUTPUTS'
                       TO CQ-FAULT
               ELSE
                   MOVE 'U' TO CQ-OUT-KIND
                   PERFORM CQ-WRITE-STAMP
               END-IF
               PERFORM CQ-FINISH
           END-IF.
       CQ-SURVEY.
           OPEN INPUT CQ-RESULTS
           PERFORM CQ-CHECK-RESULTS
           READ CQ-RESULTS INTO CQ-IN
           IF CQ-RESULTS-STATUS NOT = '00'
                   OR CQ-IN-DATA (14:12) NOT = '{{kit}}'
               DISPLAY 'COBEQ: RUN THE SETUP JOB OF THIS KIT FIRST'
               PERFORM CQ-GIVE-UP
           END-IF
           MOVE CQ-IN-POSITION TO CQ-TOTAL
           PERFORM UNTIL CQ-RESULTS-STATUS NOT = '00'
               ADD 1 TO CQ-COUNT
               IF CQ-IN-KIND = 'B'
                   MOVE CQ-IN-POSITION TO CQ-LAST
               END-IF
               IF CQ-IN-KIND = 'B' OR 'U' OR 'Y' OR 'E'
                   MOVE CQ-IN-KIND TO CQ-PROGRESS
               END-IF
               READ CQ-RESULTS INTO CQ-IN
           END-PERFORM
           IF CQ-RESULTS-STATUS NOT = '10'
               PERFORM CQ-CHECK-RESULTS
           END-IF
           PERFORM CQ-CLOSE-RESULTS.
       CQ-RUN.
           MOVE SPACES TO CQ-COMMON-IMAGE CQ-COMMON-MASK CQ-WANTED
           PERFORM CQ-OPEN-FIXTURES
           PERFORM UNTIL CQ-IN-KIND = 'Z' OR CQ-STEP-IS-OVER
               EVALUATE TRUE
                   WHEN CQ-IN-KIND = 'I'
                       COMPUTE CQ-AT = CQ-IN-POSITION + 1
                       MOVE CQ-IN-DATA
                           TO CQ-COMMON-IMAGE (CQ-AT:CQ-IN-SIZE)
                       MOVE ALL 'Y' TO CQ-COMMON-MASK (CQ-AT:CQ-IN-SIZE)
                   WHEN CQ-IN-KIND = 'W'
                       MOVE 'Y' TO CQ-WANTED (CQ-IN-POSITION:1)
                   WHEN CQ-IN-KIND = 'B' AND CQ-IN-POSITION > CQ-LAST
                       PERFORM CQ-FIXTURE
               END-EVALUATE
               PERFORM CQ-READ-FIXTURES
           END-PERFORM
           CLOSE CQ-FIXTURES.
       CQ-FIXTURE.
           MOVE CQ-IN-POSITION TO CQ-LAST
           MOVE SPACES TO CQ-FAULT
           PERFORM CQ-CLEAR-IMAGE
           PERFORM CQ-EXTEND-RESULTS
           PERFORM CQ-STAGE UNTIL CQ-IN-KIND = 'E'
           IF CQ-FAULT = SPACES
               PERFORM CQ-CALL
           END-IF
           PERFORM CQ-FINISH
           MOVE '{{isolates}}' TO CQ-STEP-SWITCH.
       CQ-CLEAR-IMAGE.
           MOVE CQ-COMMON-IMAGE TO CQ-IMAGE CQ-BEFORE
           MOVE CQ-COMMON-MASK TO CQ-MASK.
       CQ-STAGE.
           EVALUATE CQ-IN-KIND
               WHEN 'B'
               WHEN 'K'
                   PERFORM CQ-ECHO
               WHEN 'G'
                   COMPUTE CQ-AT = CQ-IN-POSITION + 1
                   MOVE CQ-IN-DATA TO CQ-IMAGE (CQ-AT:CQ-IN-SIZE)
                   MOVE ALL 'Y' TO CQ-MASK (CQ-AT:CQ-IN-SIZE)
               WHEN 'P'
                   PERFORM CQ-LOAD
                   PERFORM CQ-CLOSE-RESULTS
                   PERFORM CQ-ENTER
                   PERFORM CQ-EXTEND-RESULTS
                   PERFORM CQ-CLEAR-IMAGE
               WHEN 'O'
                   MOVE CQ-IN-SLOT TO CQ-SLOT
                   MOVE 'EMPTY' TO CQ-ACTION
                   PERFORM CQ-ACT
                   MOVE 0 TO CQ-LENGTH
               WHEN 'D'
                   PERFORM CQ-APPEND
               WHEN 'R'
                   PERFORM CQ-APPEND
                   MOVE CQ-IN-POSITION TO CQ-NUMBER
                   MOVE 'WRITE' TO CQ-ACTION
                   PERFORM CQ-ACT
                   MOVE 0 TO CQ-LENGTH
               WHEN 'C'
                   MOVE 'CLOSE' TO CQ-ACTION
                   PERFORM CQ-ACT
           END-EVALUATE
           PERFORM CQ-READ-FIXTURES.
       CQ-APPEND.
           MOVE CQ-IN-DATA TO CQ-BUFFER (CQ-LENGTH + 1:CQ-IN-SIZE)
           ADD CQ-IN-SIZE TO CQ-LENGTH.
       CQ-LOAD.
{{loads}}
           MOVE 0 TO RETURN-CODE.
      * THE RESULTS ARE CLOSED, SO THAT AN ABEND LOSES NONE OF THEM.
       CQ-ENTER.
{{called}}
           CALL CQ-PROGRAM
{{using}}
               ON EXCEPTION
                   MOVE 'THE PROGRAM IS IN NO LIBRARY OF THE STEP'
                       TO CQ-FAULT
           END-CALL.
       CQ-CALL.
           PERFORM CQ-LOAD
           MOVE 'T' TO CQ-OUT-KIND
           PERFORM CQ-WRITE-STAMP
           PERFORM CQ-CLOSE-RESULTS
           DISPLAY 'COBEQ BEGIN ' CQ-LAST
           PERFORM CQ-ENTER
           MOVE RETURN-CODE TO CQ-STAMP-CODE
           DISPLAY 'COBEQ END'
           PERFORM CQ-EXTEND-RESULTS
           MOVE 'Y' TO CQ-OUT-KIND
           PERFORM CQ-WRITE-STAMP
{{saves}}
           MOVE 1 TO CQ-AT
           PERFORM CQ-WRITE-BLOCK VARYING CQ-BLOCK FROM 1 BY 1
               UNTIL CQ-BLOCK > {{blocks}}
{{cancels}}
           MOVE 0 TO CQ-STAMP-CODE.
       CQ-WRITE-BLOCK.
           IF CQ-WANTED (CQ-BLOCK:1) = 'Y'
                   OR CQ-IMAGE (CQ-AT:64) NOT = CQ-BEFORE (CQ-AT:64)
               MOVE 0 TO CQ-OUT-SLOT
               MOVE CQ-BLOCK TO CQ-OUT-POSITION
               MOVE 64 TO CQ-OUT-SIZE
               MOVE 'V' TO CQ-OUT-KIND
               MOVE CQ-BEFORE (CQ-AT:64) TO CQ-OUT-DATA
               PERFORM CQ-WRITE
               MOVE 'A' TO CQ-OUT-KIND
               MOVE CQ-IMAGE (CQ-AT:64) TO CQ-OUT-DATA
               PERFORM CQ-WRITE
           END-IF
           ADD 64 TO CQ-AT.
       CQ-FINISH.
{{gathers}}
           IF CQ-FAULT NOT = SPACES
               MOVE 'F' TO CQ-OUT-KIND
               MOVE CQ-FAULT TO CQ-OUT-DATA
               PERFORM CQ-WRITE-TEXT
           END-IF
           MOVE 'E' TO CQ-OUT-KIND
           MOVE SPACES TO CQ-OUT-DATA
           PERFORM CQ-WRITE-TEXT
           PERFORM CQ-CLOSE-RESULTS.
       CQ-GATHER.
           IF CQ-FAULT = SPACES
               MOVE 'R' TO CQ-LAST-KIND
               MOVE 'INPUT' TO CQ-ACTION
               PERFORM CQ-ACT
               MOVE 'READ' TO CQ-ACTION
               PERFORM CQ-ACT
               PERFORM UNTIL CQ-STATUS = '10' OR CQ-FAULT NOT = SPACES
                   PERFORM CQ-WRITE-BUFFER
                   PERFORM CQ-ACT
               END-PERFORM
               MOVE 'CLOSE' TO CQ-ACTION
               PERFORM CQ-ACT
           END-IF.
       CQ-ACT.
{{dispatch}}
           IF NOT CQ-FILE-IS-WELL AND CQ-STATUS NOT = '10'
                   AND CQ-FAULT = SPACES
               STRING 'FILE ' CQ-SLOT ' HAS STATUS ' CQ-STATUS ' AT '
                   CQ-ACTION DELIMITED BY SIZE INTO CQ-FAULT
           END-IF.
{{actions}}
       CQ-COLLECT.
           PERFORM CQ-SURVEY
           PERFORM CQ-EXTEND-RESULTS
           MOVE 0 TO CQ-SLOT CQ-NUMBER
           MOVE 121 TO CQ-LENGTH
           MOVE 'L' TO CQ-LAST-KIND
           OPEN INPUT CQ-LOG
           READ CQ-LOG INTO CQ-BUFFER (1:121)
           PERFORM UNTIL NOT CQ-FILE-IS-WELL
               IF CQ-BUFFER (2:6) = 'COBEQ:'
                   DISPLAY CQ-BUFFER (2:120)
               END-IF
               PERFORM CQ-WRITE-BUFFER
               READ CQ-LOG INTO CQ-BUFFER (1:121)
           END-PERFORM
           CLOSE CQ-LOG
           MOVE 'Z000000000000000' TO CQ-OUT
           COMPUTE CQ-OUT-POSITION = CQ-COUNT + 1
           PERFORM CQ-WRITE
           PERFORM CQ-CLOSE-RESULTS
           OPEN OUTPUT CQ-LOG
           CLOSE CQ-LOG
           DISPLAY 'COBEQ: ' CQ-LAST ' OF ' CQ-TOTAL
               ' FIXTURES HAVE RUN'
           IF CQ-LAST < CQ-TOTAL OR NOT CQ-BETWEEN-FIXTURES
               DISPLAY 'COBEQ: SUBMIT THE RUN JOB AGAIN'
               MOVE 4 TO RETURN-CODE
               GOBACK
           END-IF.
       CQ-OPEN-FIXTURES.
           OPEN INPUT CQ-FIXTURES
           PERFORM CQ-READ-FIXTURES
           IF CQ-IN-KIND NOT = 'H'
                   OR CQ-IN-DATA (6:8) NOT = X'000A0D152541C1FF'
               DISPLAY 'COBEQ: TRANSFER THE FIXTURES IN BINARY MODE'
               PERFORM CQ-GIVE-UP
           END-IF
           IF CQ-IN-DATA (14:12) NOT = '{{kit}}'
               DISPLAY 'COBEQ: THE FIXTURES ARE THOSE OF ANOTHER KIT'
               PERFORM CQ-GIVE-UP
           END-IF.
       CQ-READ-FIXTURES.
           READ CQ-FIXTURES INTO CQ-IN
           IF CQ-FIXTURES-STATUS NOT = '00'
               DISPLAY 'COBEQ: THE FIXTURES ARE CUT SHORT, OR ARE NOT '
                   'FB 80. FILE STATUS ' CQ-FIXTURES-STATUS
               PERFORM CQ-GIVE-UP
           END-IF.
       CQ-WRITE-BUFFER.
           MOVE CQ-SLOT TO CQ-OUT-SLOT
           MOVE CQ-NUMBER TO CQ-OUT-POSITION
           PERFORM VARYING CQ-AT FROM 1 BY 64 UNTIL CQ-AT > CQ-LENGTH
               IF CQ-AT + 64 > CQ-LENGTH
                   MOVE CQ-LAST-KIND TO CQ-OUT-KIND
                   COMPUTE CQ-OUT-SIZE = CQ-LENGTH - CQ-AT + 1
               ELSE
                   MOVE 'D' TO CQ-OUT-KIND
                   MOVE 64 TO CQ-OUT-SIZE
               END-IF
               MOVE CQ-BUFFER (CQ-AT:CQ-OUT-SIZE) TO CQ-OUT-DATA
               PERFORM CQ-WRITE
           END-PERFORM.
       CQ-WRITE-STAMP.
           MOVE FUNCTION CURRENT-DATE TO CQ-STAMP-CLOCK
           MOVE CQ-STAMP TO CQ-OUT-DATA
           PERFORM CQ-WRITE-TEXT.
       CQ-WRITE-TEXT.
           MOVE 0 TO CQ-OUT-SLOT
           MOVE CQ-LAST TO CQ-OUT-POSITION
           MOVE 64 TO CQ-OUT-SIZE
           PERFORM CQ-WRITE.
       CQ-ECHO.
           MOVE CQ-IN TO CQ-OUT
           PERFORM CQ-WRITE.
       CQ-WRITE.
           WRITE CQ-RESULTS-RECORD FROM CQ-OUT
           PERFORM CQ-CHECK-RESULTS
           ADD 1 TO CQ-COUNT.
       CQ-EXTEND-RESULTS.
           OPEN EXTEND CQ-RESULTS
           PERFORM CQ-CHECK-RESULTS.
       CQ-CLOSE-RESULTS.
           CLOSE CQ-RESULTS
           PERFORM CQ-CHECK-RESULTS.
       CQ-CHECK-RESULTS.
           IF CQ-RESULTS-STATUS NOT = '00'
               DISPLAY 'COBEQ: CQRESULT HAS STATUS ' CQ-RESULTS-STATUS
               PERFORM CQ-GIVE-UP
           END-IF.
       CQ-GIVE-UP.
           MOVE 16 TO RETURN-CODE
           STOP RUN.
