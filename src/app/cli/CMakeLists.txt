find_package(CLI11 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(cobeq ${sources})
set_target_properties(cobeq PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(cobeq PRIVATE .)
target_compile_options(cobeq PRIVATE ${COBEQ_WARNINGS})
target_compile_definitions(cobeq PRIVATE COBEQ_VERSION="${PROJECT_VERSION}")
target_link_libraries(cobeq PRIVATE cobeq_commands cobeq_estate cobeq_review CLI11::CLI11)
