       IDENTIFICATION DIVISION.
       PROGRAM-ID. CQAREA.
      * L PUTS A FIXTURE INTO ONE RECORD, AND S TAKES THE RECORD BACK.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
{{state}}
       01  CQ-AT                       PIC 9(9) COMP.
       01  CQ-START                    PIC 9(9) COMP.
       01  CQ-SIZE                     PIC 9(9) COMP.
       LINKAGE SECTION.
       01  CQ-REQUEST.
           05  CQ-REQUEST-KIND         PIC X.
           05  CQ-REQUEST-PLACE        PIC 9(8).
           05  CQ-REQUEST-SIZE         PIC 9(8).
       01  CQ-RECORD                   PIC X({{imageSize}}).
       PROCEDURE DIVISION USING CQ-REQUEST CQ-RECORD.
       CQ-MAIN.
           MOVE CQ-REQUEST-PLACE TO CQ-START
           MOVE CQ-REQUEST-SIZE TO CQ-SIZE
           IF CQ-REQUEST-KIND = 'L'
               IF CQ-MASK (CQ-START + 1:CQ-SIZE) NOT = SPACES
                   PERFORM CQ-LOAD-BYTE
                       VARYING CQ-AT FROM 1 BY 1 UNTIL CQ-AT > CQ-SIZE
               END-IF
               MOVE CQ-RECORD (1:CQ-SIZE)
                   TO CQ-BEFORE (CQ-START + 1:CQ-SIZE)
           ELSE
               MOVE CQ-RECORD (1:CQ-SIZE)
                   TO CQ-IMAGE (CQ-START + 1:CQ-SIZE)
           END-IF
           MOVE 0 TO RETURN-CODE
           GOBACK.
       CQ-LOAD-BYTE.
           IF CQ-MASK (CQ-START + CQ-AT:1) = 'Y'
               MOVE CQ-IMAGE (CQ-START + CQ-AT:1) TO CQ-RECORD (CQ-AT:1)
           END-IF.
