find_package(pugixml REQUIRED)
target_link_libraries(cobeq_report PRIVATE pugixml::pugixml)
cobeq_embed(report templates/*)
