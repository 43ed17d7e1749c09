add_subdirectory(${PROJECT_SOURCE_DIR}/grammar ${PROJECT_BINARY_DIR}/grammar)
target_link_libraries(cobeq_syntax PRIVATE cobeq_grammar)
