add_test(NAME program.gnucobol COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_gnucobol.py)
set_tests_properties(program.gnucobol PROPERTIES ENVIRONMENT COBEQ=$<TARGET_FILE:cobeq>)
