find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
target_link_libraries(cobeq_formats PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
# The definitions that no struct stands for.
cobeq_embed(formats schema/*.json)
