find_library(Z3_LIBRARY z3 REQUIRED)
find_path(Z3_INCLUDE z3++.h REQUIRED)
target_include_directories(cobeq_solver SYSTEM PRIVATE ${Z3_INCLUDE})
target_link_libraries(cobeq_solver PRIVATE ${Z3_LIBRARY})
