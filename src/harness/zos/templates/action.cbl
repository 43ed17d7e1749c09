       CQ-ACT-{{slot}}.
           EVALUATE CQ-ACTION
               WHEN 'EMPTY'
{{empty}}
               WHEN 'WRITE'
                   MOVE CQ-BUFFER (1:CQ-LENGTH) TO CQ-RECORD-{{slot}}
                   WRITE CQ-RECORD-{{slot}}
               WHEN 'INPUT'
                   OPEN INPUT CQ-FILE-{{slot}}
               WHEN 'READ'
                   MOVE {{longest}} TO CQ-LENGTH
                   MOVE 0 TO CQ-NUMBER
                   READ CQ-FILE-{{slot}} NEXT
                   IF CQ-FILE-IS-WELL
                       MOVE CQ-RECORD-{{slot}} (1:CQ-LENGTH)
                           TO CQ-BUFFER (1:CQ-LENGTH)
                   END-IF
               WHEN 'CLOSE'
                   CLOSE CQ-FILE-{{slot}}
           END-EVALUATE.
