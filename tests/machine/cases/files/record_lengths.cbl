       IDENTIFICATION DIVISION.
       PROGRAM-ID. LENGTHS.
      * A record that is shorter or longer than every level-01 entry is
      * read with the status 04, and IBM cuts it to the longest entry.
      * page: Programming Guide, VLR,
      *   ibm.com/docs/en/cobol-zos/6.4.0?topic=options-vlr
      * page: Language Reference, READ statement notes,
      *   ibm.com/docs/en/cobol-zos/6.4.0?topic=statement-read-notes
      * given: {"$files": {"PLAIN": ["A", "ABC", "ABCD", "ABCDEF",
      *   "ABCDEFGH"]}}
      * ibm: {"$display": ["04 A", "04 ABC", "00 ABCD", "00 ABCDEF",
      *   "04 ABCDEF"]}
      * gnucobol: {"$display": ["00 A", "00 ABC", "00 ABCD", "00 ABCDEF",
      *   "00 ABCDEFGH"]}
      * working rule: DEPENDING ON counts the bytes that were cut off.
      * given: {"$files": {"KEYED": ["1AB", "2ABCD", "3ABCDEFG"]}}
      * ibm: {"$display": ["04 3", "00 5", "04 8", "BY KEY 04 3"]}
      * gnucobol: {"$display": ["00 3", "00 5", "00 8", "BY KEY 00 3"]}
      * given: {"$files": {"NUMBERED": ["AB", "ABCD"]}}
      * ibm: {"$display": ["04 2", "00 4"]}
      * gnucobol: {"$display": ["00 2", "00 4"]}
      * With entries of one length, only $length makes a record short.
      * given: {"$files": {"EVEN": [{"HEAD": "A"},
      *   {"HEAD": "A", "$length": 2}]}}
      * ibm: {"$display": ["00", "04"]}
       ENVIRONMENT DIVISION.
       INPUT-OUTPUT SECTION.
       FILE-CONTROL.
           SELECT PLAIN ASSIGN TO PLAIN FILE STATUS FS.
           SELECT KEYED ASSIGN TO KEYED ORGANIZATION INDEXED
               ACCESS DYNAMIC RECORD KEY K-ID FILE STATUS FS.
           SELECT NUMBERED ASSIGN TO NUMBERED ORGANIZATION RELATIVE
               FILE STATUS FS.
           SELECT EVEN ASSIGN TO EVEN FILE STATUS FS.
       DATA DIVISION.
       FILE SECTION.
       FD  PLAIN RECORD VARYING FROM 2 TO 8.
       01  P-SHORT PIC X(4).
       01  P-LONG PIC X(6).
       FD  KEYED RECORD VARYING FROM 2 TO 8 DEPENDING ON LEN.
       01  K-SHORT.
           05  K-ID PIC X.
           05  FILLER PIC XXX.
       01  K-LONG PIC X(6).
       FD  NUMBERED RECORD VARYING FROM 1 TO 4 DEPENDING ON LEN.
       01  N-ONLY PIC X(4).
       FD  EVEN RECORDING MODE V.
       01  E-ONLY.
           05  HEAD PIC XX.
           05  TAIL PIC XX.
       WORKING-STORAGE SECTION.
       01  FS PIC XX.
       01  LEN PIC 9.
       01  COPIED PIC X(9).
       PROCEDURE DIVISION.
           OPEN INPUT PLAIN KEYED NUMBERED EVEN
           PERFORM WITH TEST AFTER UNTIL FS = '10'
               READ PLAIN INTO COPIED
                   NOT AT END DISPLAY FS ' ' COPIED END-READ
           END-PERFORM
           PERFORM WITH TEST AFTER UNTIL FS = '10'
               READ KEYED NEXT NOT AT END DISPLAY FS ' ' LEN END-READ
           END-PERFORM
           MOVE '1' TO K-ID
           READ KEYED NOT INVALID KEY DISPLAY 'BY KEY ' FS ' ' LEN
           END-READ
           PERFORM WITH TEST AFTER UNTIL FS = '10'
               READ NUMBERED NOT AT END DISPLAY FS ' ' LEN END-READ
           END-PERFORM
           PERFORM WITH TEST AFTER UNTIL FS = '10'
               READ EVEN NOT AT END DISPLAY FS END-READ
           END-PERFORM
           GOBACK.
