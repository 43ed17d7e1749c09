cobeq_embed(harness gnucobol/driver/*.[ch] zos/templates/* postgres/*.sql postgres/*.sh)
find_package(PostgreSQL REQUIRED)
target_link_libraries(cobeq_harness PRIVATE PostgreSQL::PostgreSQL)
