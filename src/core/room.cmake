find_library(MPFR_LIBRARY mpfr REQUIRED)
target_link_libraries(cobeq_core PRIVATE ${MPFR_LIBRARY})
