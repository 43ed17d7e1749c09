# Copies the shared libraries of `program` to `libraries`, and their Debian packages' copyright
# files to `notices`. The C library stays the system's, since its loader and its code pages are.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${program} RESOLVED_DEPENDENCIES_VAR found
     PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|rt|pthread|resolv))\\.so")
file(INSTALL ${found} DESTINATION ${CMAKE_INSTALL_PREFIX}/${libraries} TYPE SHARED_LIBRARY
     FOLLOW_SYMLINK_CHAIN)

foreach(library IN LISTS found)
  cmake_path(GET library FILENAME name)
  execute_process(COMMAND dpkg-query --search */${name} OUTPUT_VARIABLE owner
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^:]+" package "${owner}")
  file(INSTALL /usr/share/doc/${package}/copyright
       DESTINATION ${CMAKE_INSTALL_PREFIX}/${notices}/${package})
endforeach()
