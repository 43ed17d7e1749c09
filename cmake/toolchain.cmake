# Warnings, and the faster compiler cache and linker where they are installed.
option(COBEQ_WERROR "Treat warnings as errors" ON)
# Aggregates rely on their members' defaults. g++ 12 reports overlaps inside std::string that cannot
# happen (GCC bug 105329).
set(COBEQ_WARNINGS -Wall -Wextra -Wno-missing-field-initializers
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> $<$<BOOL:${COBEQ_WERROR}>:-Werror>)
if(CMAKE_UNITY_BUILD)
  # g++ takes each file of a batch for a header, where a member's type may not be local to the file.
  list(APPEND COBEQ_WARNINGS $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endif()

# No object names the checkout's folder, so several checkouts share one cache.
add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()
find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()

set(COBEQ_SANITIZE "" CACHE STRING "Sanitizers to build with, as in address,undefined or thread")
if(COBEQ_SANITIZE)
  # Instrumented code is slow to optimise.
  set(CMAKE_CXX_FLAGS_RELEASE "-O1")
  add_compile_options(-fsanitize=${COBEQ_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -g1)
  add_link_options(-fsanitize=${COBEQ_SANITIZE})
endif()
