GIVE-FEEDBACK.
    IF FAULTS > 1
        DISPLAY "which of several faults a date service reports" UPON SYSERR
        STOP RUN
    END-IF
    IF ADDRESS OF FEEDBACK = NULL
        IF FAULT NOT = 0
            DISPLAY "a date service that fails without a feedback code" UPON SYSERR
            STOP RUN
        END-IF
    ELSE
        MOVE LOW-VALUES TO FEEDBACK
        IF FAULT NOT = 0
            MOVE 3 TO FEEDBACK-SEVERITY
            MOVE FAULT TO FEEDBACK-MESSAGE
*> Programs test these bytes in hexadecimal, so they are EBCDIC in every dialect.
            MOVE X"59C3C5C5" TO FEEDBACK-FACILITY
        END-IF
    END-IF.
