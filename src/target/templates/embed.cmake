# The exported tests are written on the user's machine, so their templates are embedded as text.
set(template_folder ${PROJECT_SOURCE_DIR}/src/target/templates)
file(GLOB template_files CONFIGURE_DEPENDS ${template_folder}/junit/*.java
     ${template_folder}/pytest/*.py ${template_folder}/jest/*.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${template_files})
set(TEMPLATES "")
foreach(template_file IN LISTS template_files)
  file(READ ${template_file} template_text)
  cmake_path(GET template_file FILENAME template_name)
  string(APPEND TEMPLATES "{\"${template_name}\", R\"embedded(${template_text})embedded\"},\n")
endforeach()
configure_file(${template_folder}/templates.inc.in generated/target/templates.inc @ONLY)
target_include_directories(cobeq_target PRIVATE ${PROJECT_BINARY_DIR}/generated/target)
