       IDENTIFICATION DIVISION.
       PROGRAM-ID. CICSFUNC.
      * The examples of IBM's manual for ASKTIME, FORMATTIME and BIF DEEDIT. ABSTIME counts
      * milliseconds from 1900, and Sunday is day 0.
      * given: {"$clock": "1989-12-06T19:01:05.00", "EIBCALEN": 99, "FIELD-1": "14-6704/B"}
      * expect: {"MOMENT": 2837962865000, "DAY-TEXT": "06-12-89", "TIME-TEXT": "19:01:05",
      *    "PLAIN-TEXT": "1989340", "WEEKDAY": 3, "EIB-DATE": 89340, "FIELD-1": "00146704B"}
      * given: {"$clock": "2024-02-29", "EIBCALEN": 99, "FIELD-1": "   $25.68"}
      * expect: {"DAY-TEXT": "29-02-24", "PLAIN-TEXT": "2024060", "WEEKDAY": 4,
      *    "EIB-DATE": 124060, "FIELD-1": "000002568"}
      * given: {"$clock": "2024-02-29", "EIBCALEN": 99, "FIELD-1": "  25.68CR"}
      * expect: {"FIELD-1": "00000256Q"}
      * given: {"$clock": "2024-02-29", "EIBCALEN": 99, "FIELD-1": "     120-"}
      * expect: {"FIELD-1": "00000012}"}
      * given: {"$clock": "2024-02-29", "EIBCALEN": 99, "FIELD-1": "12"}
      * expect: {"FIELD-1": "000000012"}
      * What a command leaves in EIBFN has no expected value.
      * given: {"$clock": "2024-02-29", "EIBCALEN": 99}
      * expect: {"FIELD-1": "000000000", "LAST-COMMAND": {"hex": "2002"}}
       DATA DIVISION.
       LINKAGE SECTION.
       01  DFHCOMMAREA.
           05  MOMENT PIC S9(15) COMP-3.
           05  DAY-TEXT PIC X(8).
           05  TIME-TEXT PIC X(8).
           05  PLAIN-TEXT PIC X(8).
           05  WEEKDAY PIC S9(8) COMP.
           05  EIB-DATE PIC 9(7).
           05  FIELD-1 PIC X(9).
           05  LAST-COMMAND PIC XX.
       PROCEDURE DIVISION.
           EXEC CICS ASKTIME ABSTIME(MOMENT) END-EXEC
           MOVE EIBDATE TO EIB-DATE
           EXEC CICS FORMATTIME ABSTIME(MOMENT) DDMMYY(DAY-TEXT)
               DATESEP('-') TIME(TIME-TEXT) TIMESEP END-EXEC
           EXEC CICS FORMATTIME ABSTIME(MOMENT) YYYYDDD(PLAIN-TEXT)
               DAYOFWEEK(WEEKDAY) END-EXEC
           EXEC CICS BIF DEEDIT FIELD(FIELD-1) END-EXEC
           MOVE EIBFN TO LAST-COMMAND
           GOBACK.
