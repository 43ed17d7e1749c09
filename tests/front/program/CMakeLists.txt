foreach(name gnucobol requests date_services)
  add_test(NAME program.${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(program.${name} PROPERTIES ENVIRONMENT COBEQ=$<TARGET_FILE:cobeq>)
endforeach()
