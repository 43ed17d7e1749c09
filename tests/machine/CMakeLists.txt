add_test(NAME machine.cases COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/test_cases.py)
set_tests_properties(machine.cases PROPERTIES ENVIRONMENT COBEQ=$<TARGET_FILE:cobeq>)
