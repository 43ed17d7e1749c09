find_library(MPFR_LIBRARY mpfr REQUIRED)
target_link_libraries(cobeq_machine PRIVATE ${MPFR_LIBRARY})
