include(${CMAKE_CURRENT_LIST_DIR}/gnucobol/driver.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/zos/templates.cmake)
