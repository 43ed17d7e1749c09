cobeq_embed(review page/*.html page/*.css page/*.js)
target_link_libraries(cobeq_review PRIVATE PkgConfig::httplib)
