# The driver is compiled on the user's machine, so its source is embedded as text.
set(driver_folder ${PROJECT_SOURCE_DIR}/src/legacy/driver)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
             ${driver_folder}/driver.c ${driver_folder}/hooks.h)
file(READ ${driver_folder}/driver.c DRIVER_SOURCE)
file(READ ${driver_folder}/hooks.h HOOKS_SOURCE)
configure_file(${driver_folder}/embedded.hpp.in generated/legacy/embedded.hpp @ONLY)
target_include_directories(cobeq_legacy PRIVATE ${PROJECT_BINARY_DIR}/generated/legacy)
