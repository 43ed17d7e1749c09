foreach(name cases files)
  add_test(NAME machine.${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(machine.${name} PROPERTIES ENVIRONMENT COBEQ=$<TARGET_FILE:cobeq>)
endforeach()
