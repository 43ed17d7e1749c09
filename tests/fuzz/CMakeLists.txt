# The script `run` builds the fuzzer itself. This holds its source to the warnings and to the lint.
add_library(parse_fuzzer OBJECT parse_fuzzer.cpp)
target_compile_options(parse_fuzzer PRIVATE ${COBEQ_WARNINGS})
target_link_libraries(parse_fuzzer PRIVATE cobeq_syntax)
