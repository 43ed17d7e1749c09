       IDENTIFICATION DIVISION.
       PROGRAM-ID. MAINPGM.
      * page: Language Reference 6.3, ibm.com/docs/en/cobol-zos/6.3?topic=statement-format-2-program
      * given: {"PARM-TEXT": "S"}
      * expect: {"$display": ["ONE", "TWO"]}
      * working rule: a main program that runs past its end abends
      * given: {"PARM-TEXT": "X"}
      * ibm: {"$abend": "U4038"}
       DATA DIVISION.
       LINKAGE SECTION.
       01  PARM-AREA.
           05  PARM-LENGTH PIC S9(4) COMP.
           05  PARM-TEXT   PIC X.
       PROCEDURE DIVISION USING PARM-AREA.
       FIRST-PART.
           DISPLAY 'ONE'.
       FIRST-EXIT.
           EXIT PROGRAM.
       SECOND-PART.
           DISPLAY 'TWO'
           IF PARM-TEXT = 'S' STOP RUN.
