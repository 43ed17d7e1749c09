# What `cmake --install` copies, and CPack's .deb and tarball. Only the tarball has the component
# `libraries`; elsewhere the system's own are used.
include(GNUInstallDirs)

set(COBEQ_LIBRARIES lib/cobeq)
cmake_path(RELATIVE_PATH COBEQ_LIBRARIES BASE_DIRECTORY ${CMAKE_INSTALL_BINDIR} OUTPUT_VARIABLE way)
set_target_properties(cobeq PROPERTIES INSTALL_RPATH $ORIGIN/${way} INSTALL_RPATH_USE_LINK_PATH ON
                      BUILD_WITH_INSTALL_RPATH ON)
# An RPATH, unlike a RUNPATH, also finds the libraries of those libraries. Unlike LD_LIBRARY_PATH,
# it does not reach cobc.
target_link_options(cobeq PRIVATE LINKER:--disable-new-dtags)

install(TARGETS cobeq COMPONENT program)
install(CODE "execute_process(COMMAND \"$<TARGET_FILE:cobeq>\" --man
                              OUTPUT_FILE \"${PROJECT_BINARY_DIR}/cobeq.1\"
                              COMMAND_ERROR_IS_FATAL ANY)" COMPONENT program)
install(FILES ${PROJECT_BINARY_DIR}/cobeq.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1
        COMPONENT program)
install(FILES README.md CHANGELOG.md TYPE DOC COMPONENT program)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS COMPONENT program
        PATTERN __pycache__ EXCLUDE REGEX examples/transfer/cobol EXCLUDE)
# In a clone, that folder is a link to this one.
install(DIRECTORY tests/cases/transfer/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples/transfer/cobol
        COMPONENT program PATTERN *.json EXCLUDE)

install(CODE "set(program \"$<TARGET_FILE:cobeq>\")
              set(libraries \"${COBEQ_LIBRARIES}\")
              set(notices \"${CMAKE_INSTALL_DOCDIR}/libraries\")
              include(\"${PROJECT_SOURCE_DIR}/cmake/install_libraries.cmake\")"
        COMPONENT libraries EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Show that a new service does what a COBOL program does")
set(CPACK_PACKAGE_DESCRIPTION
    "cobeq reads COBOL into rules, solves them into fixtures, confirms those\nagainst the compiled program, and holds a new service to them.")
set(CPACK_PACKAGE_CONTACT "The cobeq maintainers")
set(CPACK_PACKAGE_FILE_NAME cobeq-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnucobol3, openssh-client")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "postgresql, odbc-postgresql")
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/package.cmake)
include(CPack)
