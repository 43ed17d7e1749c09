       IDENTIFICATION DIVISION.
       PROGRAM-ID. HANDLING.
      * Each letter of STEPS is a command. An unhandled condition takes CICS's default abend.
      * given: {"STEPS": "R", "EIBCALEN": 9}
      * expect: {"$abend": "AEIM"}
      * given: {"STEPS": "R", "EIBCALEN": 9, "$replies": {"CICS READ F": [{"status": "NOTOPEN"}]}}
      * expect: {"$abend": "AEIS"}
      * RESP and NOHANDLE override a HANDLE; NOTFND is 13, and its RESP2 is 80.
      * given: {"STEPS": "HSNR", "EIBCALEN": 9}
      * expect: {"$display": ["RESP 13 80", "EIBRESP 13", "NOT FOUND"]}
      * ERROR takes what has no HANDLE of its own, but not a condition whose HANDLE has no label.
      * given: {"STEPS": "EHRR", "EIBCALEN": 9, "$replies": {"CICS READ F": [{"status": "IOERR"}]}}
      * expect: {"$display": ["ERROR", "NOT FOUND"]}
      * given: {"STEPS": "EHDR", "EIBCALEN": 9}
      * expect: {"$abend": "AEIM", "$display": []}
      * The later of IGNORE and HANDLE counts.
      * given: {"STEPS": "HIRHR", "EIBCALEN": 9}
      * expect: {"$display": ["WENT ON", "NOT FOUND"]}
      * PUSH HANDLE suspends them all, and POP HANDLE brings them back.
      * given: {"STEPS": "HUEROR", "EIBCALEN": 9}
      * expect: {"$display": ["ERROR", "NOT FOUND"]}
      * An abend exit is switched off as it is taken, until RESET. ABEND CANCEL passes it by.
      * given: {"STEPS": "ARTBB", "EIBCALEN": 9}
      * expect: {"$display": ["EXIT", "EXIT"], "$abend": "OURS"}
      * given: {"STEPS": "AC", "EIBCALEN": 9}
      * expect: {"$display": [], "$abend": "HARD"}
      * given: {"STEPS": "APB", "EIBCALEN": 9}
      * expect: {"$display": [], "$abend": "OURS"}
      * HANDLE AID comes before HANDLE CONDITION. ANYKEY is not ENTER.
      * given: {"STEPS": "EKM", "EIBCALEN": 9, "EIBAID": "3"}
      * expect: {"$display": ["PF3"]}
      * given: {"STEPS": "EKM", "EIBCALEN": 9, "EIBAID": "_"}
      * expect: {"$display": ["ANY KEY"]}
      * given: {"STEPS": "EKM", "EIBCALEN": 9, "EIBAID": "'"}
      * expect: {"$display": ["ERROR"]}
      * XCTL does not come back unless it fails.
      * given: {"STEPS": "XXX", "EIBCALEN": 9,
      *    "$replies": {"CICS XCTL NEXT": [{"status": "PGMIDERR"}]}}
      * expect: {"$display": ["RESP 27"],
      *    "$calls": [{"call": "CICS XCTL NEXT"}, {"call": "CICS XCTL NEXT"}]}
      * given: {"STEPS": "R", "EIBCALEN": 0}
      * expect: {"$error": "DFHCOMMAREA ends at EIBCALEN"}
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  STEP PIC 99 VALUE 0.
       01  ROW PIC X(4) VALUE SPACES.
       01  RESP PIC S9(8) COMP.
       01  RESP2 PIC S9(8) COMP.
       01  SHOWN PIC 99.
       01  SHOWN2 PIC 99.
       LINKAGE SECTION.
       01  DFHCOMMAREA.
           05  STEPS PIC X(9).
       PROCEDURE DIVISION.
       NEXT-STEP.
           ADD 1 TO STEP
           EVALUATE STEPS(STEP:1)
           WHEN 'R'
               EXEC CICS READ FILE('F') INTO(ROW) RIDFLD('1') END-EXEC
               DISPLAY 'WENT ON'
           WHEN 'S'
               EXEC CICS READ FILE('F') INTO(ROW) RIDFLD('1')
                   RESP(RESP) RESP2(RESP2) END-EXEC
               MOVE RESP TO SHOWN
               MOVE RESP2 TO SHOWN2
               DISPLAY 'RESP ' SHOWN ' ' SHOWN2
           WHEN 'N'
               EXEC CICS READ FILE('F') INTO(ROW) RIDFLD('1') NOHANDLE
               END-EXEC
               MOVE EIBRESP TO SHOWN
               DISPLAY 'EIBRESP ' SHOWN
           WHEN 'X'
               EXEC CICS XCTL PROGRAM('NEXT') RESP(RESP) END-EXEC
               MOVE RESP TO SHOWN
               DISPLAY 'RESP ' SHOWN
           WHEN 'M' EXEC CICS RECEIVE MAP('M') INTO(ROW) END-EXEC
           WHEN 'H' EXEC CICS HANDLE CONDITION NOTFND(ABSENT) END-EXEC
           WHEN 'D' EXEC CICS HANDLE CONDITION NOTFND END-EXEC
           WHEN 'E' EXEC CICS HANDLE CONDITION ERROR(FAILED) END-EXEC
           WHEN 'I' EXEC CICS IGNORE CONDITION NOTFND END-EXEC
           WHEN 'U' EXEC CICS PUSH HANDLE END-EXEC
           WHEN 'O' EXEC CICS POP HANDLE END-EXEC
           WHEN 'A' EXEC CICS HANDLE ABEND LABEL(ABENDED) END-EXEC
           WHEN 'P' EXEC CICS HANDLE ABEND PROGRAM('LOGGER') END-EXEC
           WHEN 'T' EXEC CICS HANDLE ABEND RESET END-EXEC
           WHEN 'B' EXEC CICS ABEND ABCODE('OURS') END-EXEC
           WHEN 'C' EXEC CICS ABEND ABCODE('HARD') CANCEL END-EXEC
           WHEN 'K'
               EXEC CICS HANDLE AID PF3(THIRD) ANYKEY(PRESSED) END-EXEC
           WHEN OTHER EXEC CICS RETURN END-EXEC
           END-EVALUATE
           GO TO NEXT-STEP.
       ABSENT. DISPLAY 'NOT FOUND' GO TO NEXT-STEP.
       FAILED. DISPLAY 'ERROR' GO TO NEXT-STEP.
       ABENDED. DISPLAY 'EXIT' GO TO NEXT-STEP.
       THIRD. DISPLAY 'PF3' GO TO NEXT-STEP.
       PRESSED. DISPLAY 'ANY KEY' GO TO NEXT-STEP.
