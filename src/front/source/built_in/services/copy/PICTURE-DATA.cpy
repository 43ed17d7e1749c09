*> The picture string without its trailing spaces, and the term of it that was last taken.
01 PATTERN          PIC X(260) VALUE SPACES.
01 PATTERN-AT       PIC S9(4) BINARY VALUE 1.
01 PATTERN-END      PIC S9(4) BINARY VALUE 0.
01 TERM             PIC X(4) VALUE SPACES.
   88 IS-DELIMITER  VALUE " " "/" "-" "." ":" "," "T".
   88 IS-TIME       VALUE "HH" "ZH" "MI" "SS" "9" "AP".
01 TERM-WIDTH       PIC S9(4) BINARY VALUE 0.
01 NAME-LETTER      PIC X VALUE SPACE.
01 TAKES-TIME       PIC X VALUE "N".
01 NAME-IS-TRIMMED  PIC X VALUE "N".
01 THE-NAME         PIC X(20) VALUE SPACES.
01 MONTH-NAMES.
   05 PIC X(54) VALUE "January  February March    April    May      June".
   05 PIC X(54) VALUE "July     August   SeptemberOctober  November December".
01 REDEFINES MONTH-NAMES.
   05 MONTH-NAME    PIC X(9) OCCURS 12.
01 THE-VALUE        PIC S9(9) BINARY VALUE 0.
01 TEXT-AT          PIC S9(4) BINARY VALUE 1.
