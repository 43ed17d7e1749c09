# CPack reads this once for each kind of package.
if(CPACK_GENERATOR STREQUAL "TGZ")
  list(SUBLIST CPACK_INSTALL_CMAKE_PROJECTS 0 2 project)
  set(CPACK_INSTALL_CMAKE_PROJECTS ${project} program / ${project} libraries /)
endif()
