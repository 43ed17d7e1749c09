       01  CQ-STATE EXTERNAL.
           05  CQ-IMAGE                PIC X({{imageSize}}).
           05  CQ-MASK                 PIC X({{imageSize}}).
           05  CQ-BEFORE               PIC X({{imageSize}}).
