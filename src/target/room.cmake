include(src/target/templates/embed.cmake)
