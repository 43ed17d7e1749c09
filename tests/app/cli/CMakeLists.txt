# Each test_*.py drives the built program as a user does.
find_program(PYTHON3 python3 REQUIRED)

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.py)
foreach(module IN LISTS modules)
  cmake_path(GET module STEM name)
  add_test(NAME cli.${name} COMMAND ${PYTHON3} -B -m unittest ${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(cli.${name} PROPERTIES ENVIRONMENT COBEQ=$<TARGET_FILE:cobeq> TIMEOUT 900)
endforeach()
