add_executable(model_bench model_bench.cpp)
set_target_properties(model_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_options(model_bench PRIVATE ${COBEQ_WARNINGS})
target_link_libraries(model_bench PRIVATE cobeq_commands)
