find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
add_test(NAME differential.quick
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/differential.py
          --cobeq $<TARGET_FILE:cobeq> --statements 1500 --seed 1)
add_test(NAME differential.sql
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/sql.py
          --cobeq $<TARGET_FILE:cobeq> --statements 200 --seed 1)
