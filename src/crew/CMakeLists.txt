add_library(ballpit_crew STATIC crew.c)
target_link_libraries(ballpit_crew PUBLIC ballpit_static)
