# The COBOL, JCL and words that every kit has are embedded as text, one constant for each file.
file(GLOB templates CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/harness/zos/templates/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${templates})
set(constants "")
foreach(template IN LISTS templates)
  cmake_path(GET template STEM name)
  file(READ ${template} content)
  string(APPEND constants "inline constexpr const char* ${name} = R\"cobeq(${content})cobeq\";\n")
endforeach()
file(CONFIGURE OUTPUT generated/kit/templates.hpp @ONLY
     CONTENT "#pragma once\nnamespace cobeq::harness::zos::templates {\n@constants@}\n")
target_include_directories(cobeq_harness PRIVATE ${PROJECT_BINARY_DIR}/generated/kit)
