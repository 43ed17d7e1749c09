# Runs ANTLR, checks that the parser never predicts, and lists the terminals in a header that
# needs no ANTLR. Run with -D TOOL=... -D GRAMMAR=... -D OUT=... -P.
set(fresh ${OUT}/fresh)
execute_process(
  COMMAND ${TOOL} -Dlanguage=Cpp -Werror -no-listener -no-visitor -package cobeq_grammar
          -Xexact-output-dir -o ${fresh} ${GRAMMAR}
  COMMAND_ERROR_IS_FATAL ANY)

file(STRINGS ${fresh}/Cobol.cpp predictions REGEX "adaptivePredict")
if(predictions)
  message(FATAL_ERROR "A choice in ${GRAMMAR} needs more than one token of lookahead. "
                      "Look for adaptivePredict in ${fresh}/Cobol.cpp.")
endif()

# The runtime's umbrella header is slow to compile, and clang refuses a part that we do not use.
set(headers ANTLRErrorStrategy NoViableAltException Parser ParserRuleContext Token TokenStream
    Vocabulary atn/ATN atn/ATNDeserializer atn/DecisionState atn/ParserATNSimulator dfa/DFA
    misc/Interval misc/IntervalSet support/CPPUtils tree/TerminalNode)
list(TRANSFORM headers REPLACE "(.+)" "#include <\\1.h>")
list(JOIN headers "\n" includes)
file(READ ${fresh}/Cobol.h header)
string(REPLACE "#include \"antlr4-runtime.h\"" "${includes}" header "${header}")
file(WRITE ${fresh}/Cobol.h "${header}")

file(STRINGS ${fresh}/Cobol.tokens terminals)
list(TRANSFORM terminals REPLACE "(.+)=(.+)" "COBEQ_TERMINAL(\\1, \\2)\n")
file(WRITE ${fresh}/terminals.inc ${terminals})

# A file that has not changed keeps its date, so what includes it is not compiled again.
foreach(name IN ITEMS Cobol.cpp Cobol.h terminals.inc)
  file(COPY_FILE ${fresh}/${name} ${OUT}/${name} ONLY_IF_DIFFERENT)
endforeach()
