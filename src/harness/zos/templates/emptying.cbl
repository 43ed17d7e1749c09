                   OPEN I-O CQ-FILE-{{slot}}
                   IF CQ-STATUS = '35'
                       OPEN OUTPUT CQ-FILE-{{slot}}
                       CLOSE CQ-FILE-{{slot}}
                       OPEN I-O CQ-FILE-{{slot}}
                   END-IF
                   PERFORM UNTIL NOT CQ-FILE-IS-WELL
                       READ CQ-FILE-{{slot}} NEXT
                       IF CQ-FILE-IS-WELL
                           DELETE CQ-FILE-{{slot}}
                       END-IF
                   END-PERFORM
