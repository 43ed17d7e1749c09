# The generated parser, in a target of its own: it is slow to compile and is not held to our
# warnings.
find_program(ANTLR_TOOL antlr4 REQUIRED)
find_package(antlr4-runtime CONFIG REQUIRED)
execute_process(COMMAND ${ANTLR_TOOL} OUTPUT_VARIABLE banner ERROR_VARIABLE banner)
string(REGEX MATCH "Version ([0-9.]+)" banner "${banner}")
set(tool_version "${CMAKE_MATCH_1}")
foreach(version IN ITEMS "${tool_version}" "${antlr4-runtime_VERSION}")
  # From 4.10 on, the generated code and the runtime speak another format.
  if(version VERSION_LESS 4.7.2 OR version VERSION_GREATER_EQUAL 4.10)
    message(FATAL_ERROR "Found the ANTLR tool '${tool_version}' and the runtime "
                        "'${antlr4-runtime_VERSION}'. Both must be from 4.7.2 to 4.9, as Debian 12's "
                        "antlr4 and libantlr4-runtime-dev are; the tool also needs Java.")
  endif()
endforeach()

set(out ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(
  OUTPUT ${out}/Cobol.cpp ${out}/Cobol.h ${out}/terminals.inc
  COMMAND ${CMAKE_COMMAND} -D TOOL=${ANTLR_TOOL} -D GRAMMAR=${CMAKE_CURRENT_SOURCE_DIR}/Cobol.g4
          -D OUT=${out} -P ${CMAKE_CURRENT_SOURCE_DIR}/generate.cmake
  DEPENDS Cobol.g4 generate.cmake
  COMMENT "Generating the COBOL parser")
# For scripts/tidy, which needs the headers but no object.
add_custom_target(cobeq_grammar_source DEPENDS ${out}/Cobol.h)

add_library(cobeq_grammar STATIC ${out}/Cobol.cpp)
target_include_directories(cobeq_grammar SYSTEM PUBLIC ${out} ${ANTLR4_INCLUDE_DIR})
target_compile_options(cobeq_grammar PRIVATE -w -O1 -fno-char8_t)
target_link_libraries(cobeq_grammar PUBLIC antlr4_shared)
