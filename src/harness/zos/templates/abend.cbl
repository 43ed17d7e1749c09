       IDENTIFICATION DIVISION.
       PROGRAM-ID. {{name}}.
      * STANDS IN FOR THE SERVICE, AND LEAVES THE MESSAGE THAT IT DOES.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  CQ-SHOWN                    PIC 9(4).
       LINKAGE SECTION.
       01  CQ-CODE                     PIC S9(9) COMP.
       PROCEDURE DIVISION USING CQ-CODE.
           IF NUMBER-OF-CALL-PARAMETERS = 0
               MOVE 0 TO CQ-SHOWN
           ELSE
               COMPUTE CQ-SHOWN = FUNCTION MOD (CQ-CODE 4096)
           END-IF
           DISPLAY 'CEE3250C The system or user abend U' CQ-SHOWN
               ' R=00000000 was issued.'
           STOP RUN.
