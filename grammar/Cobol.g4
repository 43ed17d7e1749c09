// The entries and statements of COBOL-85 and Enterprise COBOL.
//
// The source room has already settled columns, COPY, REPLACE and PICTURE strings. The syntax room
// cuts the tokens into pieces, each an entry or the part of a statement up to its first nested
// statement, and parses each piece from one of the rules that end in EOF. It then matches ELSE,
// WHEN, the conditional phrases and the scope terminators with their statements, as the language
// defines them: each goes to the nearest open statement that can take it.
//
// One token of lookahead decides every choice, which is stricter than SLL; the build checks it.
// So the parser never predicts, shares no state between threads, and takes linear time.
parser grammar Cobol;

// A terminal in capitals is that reserved word, with _ for its hyphens, or a synonym of it.
// src/front/syntax/terminals.cpp gives the others.
tokens {
  Word, Integer, Number, Literal, Picture, Period, Missing, Embedded, Stray,
  Figurative, UsageWord, OtherClause, Category, ClassWord, ScreenWord, CicsMacro, Direction,
  OtherVerb, ScopeEnd, Header,
  // What a parenthesis opens: subscripts or arguments, a reference modifier, part of an
  // arithmetic expression, or part of a condition.
  ListOpen, SliceOpen, GroupOpen, ConditionOpen, Close, Colon,
  Plus, Minus, Times, Over, Power, Sign, Equal, Unequal, Less, Greater, AtMost, AtLeast,
  OrEqual,        // The OR of GREATER THAN OR EQUAL TO.
  EveryRow,       // ALL as a subscript.
  InlinePerform,  // A PERFORM that names no procedure.
  SymbolName,     // A name in SYMBOLIC CHARACTERS.

  ACCEPT, ACCESS, ADD, ADDRESS, ADVANCING, AFTER, ALL, ALPHABET, ALSO, ALTER, ALTERNATE, AND, ANY,
  AREA, ASSIGN, AT, BEFORE, BLANK, BLOCK, BY, CALL, CANCEL, CHARACTERS, CLASS, CLOSE, CODE_SET,
  COLLATING, COMPUTE, CONSTANT, CONTAINS, CONTENT, CONTINUE, CONVERTING, CORRESPONDING, COUNT,
  CURRENCY, DATA, DECIMAL_POINT, DECLARATIVES, DEFAULT, DELETE, DELIMITED, DELIMITER, DEPENDING,
  DISPLAY, DIVIDE, DIVISION, DOWN, DUPLICATES, DYNAMIC, ELSE, END, END_OF_PAGE, ENTRY, ERROR,
  EVALUATE, EXCEPTION, EXEC, EXIT, EXTEND, EXTERNAL, FALSE, FD, FILE, FILLER, FIRST, FOR, FROM,
  FUNCTION, GIVING, GLOBAL, GO, GOBACK, GROUP_USAGE, I_O, IF, INDEXED, INITIAL, INITIALIZE, INPUT,
  INSPECT, INTO, INVALID, IS, JUSTIFIED, KEY, LABEL, LEADING, LENGTH, LINAGE, LINE, LOCK, MERGE,
  MODE, MOVE, MULTIPLY, NEXT, NO, NOT, OCCURS, OF, OFF, OMITTED, ON, OPEN, OPTIONAL, OR, ORDER,
  ORGANIZATION, OTHER, OUTPUT, OVERFLOW, PADDING, PAGE, PASSWORD, PERFORM, PICTURE, POINTER,
  PROCEDURE, PROCEED, PROGRAM, RANDOM, READ, RECORD, RECORDING, REDEFINES, REEL, REFERENCE,
  RELATIVE, RELEASE, REMAINDER, REMOVAL, RENAMES, REPLACING, REPORT, RESERVE, RETURN, RETURNING,
  REVERSED, REWIND, REWRITE, ROUNDED, RUN, SD, SEARCH, SECTION, SELECT, SENTENCE, SEPARATE,
  SEQUENCE, SEQUENTIAL, SET, SHARING, SIDE, SIGN, SIZE, SORT, SOURCE, START, STATUS, STOP, STRING,
  SUBTRACT, SYMBOLIC, SYNCHRONIZED, TALLYING, TEST, THAN, THEN, THROUGH, TIMES, TO, TRAILING, TRUE,
  UNBOUNDED, UNSTRING, UNTIL, UP, UPON, USAGE, USE, USING, VALUE, VARYING, VOLATILE, WHEN, WITH,
  WRITE, ZERO
}

// ---- Operands. IN arrives as OF. -----------------------------------------------------------

name : words+=Word (OF words+=Word)* ;

procedureName : words+=(Word | Integer) (OF words+=(Word | Integer))* ;

procedureRange : first=procedureName (THROUGH last=procedureName)? ;

identifier : named=name (ListOpen subscripts+=argument+ Close)? modifier=slice? ;

slice : SliceOpen from=sum Colon count=sum? Close ;

argument : expression=sum | keyword=(EveryRow | LEADING | TRAILING) ;

constant : token=(Integer | Number | Literal | Figurative | ZERO) ;

operand
  : literal=constant
  | item=identifier
  | special=(LENGTH | ADDRESS) OF? item=identifier
  | FUNCTION function=Word (ListOpen arguments+=argument* Close)? modifier=slice?
  | macro=CicsMacro ListOpen function=Word Close
  ;

value : all=ALL? plain=operand ;

sum : terms+=product (operators+=(Plus | Minus) terms+=product)* ;

product : terms+=power (operators+=(Times | Over) terms+=power)* ;

power : terms+=signedTerm (operators+=Power terms+=signedTerm)* ;

signedTerm : signs+=Sign* (all=ALL? plain=operand | GroupOpen inner=sum Close) ;

wholeExpression : whole=sum EOF ;

// ---- Conditions. A lone operand may be a condition name or an abbreviated relation. --------

condition : parts+=conjunction (OR parts+=conjunction)* ;

conjunction : parts+=simpleCondition (AND parts+=simpleCondition)* ;

simpleCondition
  : nots+=NOT*
    ( group=conditionGroup
    | subject=sum (IS? negation=NOT? (test=predicate | word=(Word | ZERO) | group=conditionGroup))?
    | (IS negation=NOT?)? test=predicate
    )
  ;

conditionGroup : ConditionOpen inner=condition Close ;

predicate
  : comparison=relation (object=sum | group=conditionGroup)
  | word=(ClassWord | Category | OMITTED)
  ;

relation
  : sign=(Greater | Less) THAN? (orEqual=OrEqual Equal TO?)?
  | sign=(Equal | Unequal | AtMost | AtLeast) TO?
  ;

wholeCondition : whole=condition EOF ;

// ---- Statements ----------------------------------------------------------------------------

statement
  : ( asMove=moveStatement | asArithmetic=arithmeticStatement | asCompute=computeStatement
    | asIf=ifStatement | asEvaluate=evaluateStatement | asSearch=searchStatement
    | asPerform=performStatement | asGoTo=goToStatement | asAlter=alterStatement
    | asControl=controlStatement | asSet=setStatement | asInitialize=initializeStatement
    | asString=stringStatement | asUnstring=unstringStatement | asInspect=inspectStatement
    | asCall=callStatement | asCancel=cancelStatement | asEntry=entryStatement
    | asDisplay=displayStatement | asAccept=acceptStatement | asOpen=openStatement
    | asClose=closeStatement | asRead=readStatement | asWrite=writeStatement
    | asDelete=deleteStatement | asStart=startStatement | asSort=sortStatement
    ) EOF
  ;

moveStatement : MOVE corresponding=CORRESPONDING? from=value TO to+=identifier+ ;

arithmeticStatement
  : verb=(ADD | SUBTRACT | MULTIPLY | DIVIDE) corresponding=CORRESPONDING? operands+=operand+
    (preposition=(TO | FROM | BY | INTO) others+=receiver+)?
    (GIVING results+=receiver+)?
    (REMAINDER remainder=identifier)?
  ;

receiver : item=operand (rounded=ROUNDED (MODE IS? how=Word)?)? ;

computeStatement : COMPUTE results+=receiver+ Equal expression=sum ;

ifStatement : IF test=condition THEN? ;

evaluateStatement : EVALUATE subjects+=selection (ALSO subjects+=selection)* ;

// Of EVALUATE and of SEARCH.
whenClause : WHEN (other=OTHER | objects+=selection (ALSO objects+=selection)*) THEN? EOF ;

selection : keyword=(ANY | TRUE | FALSE) | test=condition (THROUGH through=sum)? ;

searchStatement : SEARCH all=ALL? table=identifier (VARYING counter=identifier)? ;

performStatement : (PERFORM range=procedureRange | InlinePerform) repetition=loop? ;

loop
  : count=operand times=TIMES?  // Only FOREVER goes without TIMES.
  | (WITH? TEST when=(BEFORE | AFTER))?
    (UNTIL (until=condition | EXIT) | VARYING counters+=varying (AFTER counters+=varying)*)
  ;

varying : counter=identifier FROM from=sum (BY by=sum)? UNTIL until=condition ;

goToStatement : GO TO? targets+=procedureName* (DEPENDING ON? selector=identifier)? ;

alterStatement : ALTER (names+=procedureName TO (PROCEED TO)? names+=procedureName)+ ;

controlStatement
  : verb=CONTINUE
  | verb=NEXT SENTENCE
  | verb=EXIT (what=(SECTION | Word) | what=PERFORM cycle=Word? | what=PROGRAM result=returning?)?
  | verb=GOBACK result=returning?
  | verb=STOP RUN (result=returning | status=operand)?
  ;

returning : (RETURNING | GIVING) item=operand ;

setStatement : SET assignments+=assignment+ ;

assignment
  : targets+=operand+
    (TO (state=(TRUE | FALSE | ON | OFF) | source=operand) | state=(UP | DOWN) BY source=operand)
  ;

initializeStatement
  : INITIALIZE items+=identifier+ (WITH? filler=FILLER)? (category=(ALL | Category) TO? VALUE)?
    THEN? (REPLACING replacements+=replacement+ THEN?)? (TO? toDefault=DEFAULT)?
  ;

replacement : category=Category DATA? BY by=value ;

stringStatement : STRING sources+=stringSource+ INTO into=identifier pointer=pointerPhrase? ;

// DELIMITED applies to its own operand and to those before it that have none.
stringSource : text=value (delimited=DELIMITED BY? (SIZE | delimiter=value))? ;

pointerPhrase : WITH? POINTER item=identifier ;

unstringStatement
  : UNSTRING from=operand (DELIMITED BY? delimiters+=value (OR delimiters+=value)*)?
    INTO receivers+=unstringReceiver+ pointer=pointerPhrase? (TALLYING OF? tally=identifier)?
  ;

unstringReceiver
  : into=identifier (DELIMITER OF? delimiter=identifier)? (COUNT OF? count=identifier)?
  ;

inspectStatement
  : INSPECT subject=operand (TALLYING tallying+=inspectItem+)?
    (verb=(REPLACING | CONVERTING) replacing+=inspectItem+)?
  ;

// Only what follows an operand shows whether it is a counter or a pattern.
inspectItem
  : item=operand (counts=FOR | (BY | TO) by=value)?
  | how=CHARACTERS (BY by=value)?
  | how=(ALL | LEADING | FIRST | TRAILING)
  | bound=(BEFORE | AFTER) INITIAL? limit=value
  ;

callStatement
  : CALL program=operand (USING arguments+=parameter+)?
    ((RETURNING | GIVING) (INTO? result=operand | OMITTED))?
  ;

parameter : (BY? how=(REFERENCE | CONTENT | VALUE))? (OMITTED | OPTIONAL? item=value) ;

cancelStatement : CANCEL programs+=operand+ ;

entryStatement : ENTRY literal=Literal (USING arguments+=parameter+)? ;

displayStatement
  : DISPLAY items+=value+ (UPON device=Word | WITH? noAdvancing=NO ADVANCING?)*
  ;

acceptStatement : ACCEPT into=identifier (FROM words+=Word words+=Word?)? ;

openStatement : OPEN groups+=openGroup+ ;

openGroup
  : how=(INPUT | OUTPUT | I_O | EXTEND) (files+=name (REVERSED | WITH? (NO REWIND | LOCK))?)+
  ;

closeStatement : CLOSE files+=closedFile+ ;

closedFile : file=name (option=REEL (FOR? REMOVAL)?)? (WITH? (option=NO REWIND | option=LOCK))? ;

readStatement
  : verb=(READ | RETURN) file=name direction=(NEXT | Word)? RECORD? (INTO into=identifier)?
    (KEY IS? key=identifier | locking)*
  ;

locking : WITH (NO | Word)? LOCK | NO? LOCK ;

writeStatement
  : verb=(WRITE | REWRITE | RELEASE) record=identifier (FROM from=value)?
    (when=(BEFORE | AFTER) ADVANCING? (PAGE | lines=operand LINE?))? locking?
  ;

deleteStatement : DELETE file=name RECORD? ;

startStatement : START file=name (KEY IS? negation=NOT? comparison=relation key=identifier)? ;

sortStatement
  : verb=(SORT | MERGE) subject=identifier keys+=sortKey*
    (WITH? duplicates=DUPLICATES OF? ORDER?)? (COLLATING? SEQUENCE IS? sequence=Word)?
    (USING inputs+=name+ | INPUT PROCEDURE IS? input=procedureRange)?
    (GIVING outputs+=name+ | OUTPUT PROCEDURE IS? output=procedureRange)?
  ;

sortKey : ON? direction=Direction KEY? IS? items+=name* ;

procedureHeader
  : PROCEDURE DIVISION (USING arguments+=parameter+)? (RETURNING (result=identifier | OMITTED))? EOF
  ;

// ---- The environment division. Here and below, IS and ARE are left out of the piece. -------

specialNames : clauses+=specialName* EOF ;

specialName
  : kind=ALPHABET declared=Word (FOR Category)?
    (standard=Word | ranges+=characterRange+)
  | kind=CLASS declared=Word (FOR Category)? ranges+=characterRange+
  | kind=SYMBOLIC CHARACTERS? symbols+=symbolGroup+ (OF standard=Word)?
  | kind=CURRENCY SIGN? currency=constant (WITH? PICTURE Word symbol=Literal)?
  | kind=DECIMAL_POINT declared=Word
  | kind=Word (Integer | STATUS)?
    (declared=(Word | Literal) states+=switchState* | states+=switchState+)
  ;

characterRange : low=constant (THROUGH high=constant | (ALSO also+=constant)+)? ;

symbolGroup : names+=SymbolName+ ordinals+=Integer+ ;

switchState : state=(ON | OFF) STATUS? declared=Word ;

selectEntry : SELECT optional=OPTIONAL? file=name clauses+=selectClause* EOF ;

selectClause
  : kind=ASSIGN (TO | USING)? (EXTERNAL | DYNAMIC | VARYING)?
    targets+=(Word | Literal | DISPLAY | RANDOM)+
  | kind=(ORGANIZATION | SEQUENTIAL | INDEXED)
  | kind=LINE SEQUENTIAL
  | kind=RELATIVE (KEY? item=name)?
  | kind=ACCESS MODE? how=(SEQUENTIAL | RANDOM | DYNAMIC)
  | kind=RECORD (KEY? key=recordKey | DELIMITER Word | UsageWord? SEQUENTIAL)
  | kind=ALTERNATE RECORD? KEY? key=recordKey
  | WITH? (kind=DUPLICATES | kind=LOCK (ON Word? RECORD | MODE? Word))
  | (FILE | SORT)? kind=STATUS item=name second=name?
  | kind=RESERVE (Integer | NO) AREA?
  | kind=PADDING CHARACTERS? operand
  | kind=PASSWORD name
  | kind=SHARING WITH? ((ALL | NO) OTHER? | READ Word)
  ;

recordKey : item=name ((Equal | SOURCE) parts+=name+)? ;

// ---- The data division ---------------------------------------------------------------------

fileEntry : level=(FD | SD) file=name clauses+=fileClause* EOF ;

// The RECORDS of BLOCK CONTAINS passes as a RECORD clause that says nothing.
fileClause
  : kind=(EXTERNAL | GLOBAL)
  | kind=BLOCK CONTAINS? Integer (TO Integer)? CHARACTERS?
  | kind=RECORD CONTAINS? (varies=VARYING OF? SIZE?)? FROM? low=Integer? (TO high=Integer)?
    CHARACTERS? (DEPENDING ON? item=name)?
  | kind=LABEL RECORD (OMITTED | Word+)
  | kind=VALUE (OF | Word | Literal | Integer)+
  | kind=DATA RECORD Word+
  | kind=LINAGE lines=operand ((LINE | WITH | AT | Word | Integer) (OF Word)*)*
  | kind=RECORDING MODE? how=Word
  | kind=CODE_SET Word
  | kind=REPORT Word+
  ;

dataEntry
  : level=Integer (declared=Word | FILLER)? clauses+=dataClause*
    (other=(OtherClause | ANY | DYNAMIC) (~Period)*)? EOF
  ;

dataClause
  : kind=PICTURE token=Picture
  | kind=VALUE ranges+=valueRange+
  | kind=(USAGE | EXTERNAL | GLOBAL | VOLATILE)
  | kind=(UsageWord | DISPLAY | POINTER | Category)
  | kind=REDEFINES first=name
  | kind=RENAMES first=name (THROUGH last=name)?
  | kind=OCCURS (low=operand (token=TO (high=operand | UNBOUNDED))? | token=UNBOUNDED) TIMES?
  // These three are parts of OCCURS, but programs put other clauses between.
  | kind=DEPENDING ON? first=name
  | kind=Direction KEY? items+=name+
  | kind=INDEXED BY? items+=name+
  | SIGN? kind=(LEADING | TRAILING) (token=SEPARATE CHARACTERS?)?
  | kind=(JUSTIFIED | SYNCHRONIZED) SIDE?
  | kind=BLANK WHEN? ZERO
  | kind=GROUP_USAGE token=Category
  | (WHEN SET? TO?)? kind=FALSE ranges+=valueRange
  ;

valueRange : low=value (THROUGH high=value)? ;

constantEntry
  : Integer declared=Word (GLOBAL? VALUE | CONSTANT GLOBAL? Word) expression=sum EOF
  ;
