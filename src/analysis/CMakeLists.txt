add_library(ballpit_analysis STATIC census.c log.c speeds.c tally.c theory.c)
target_link_libraries(ballpit_analysis PUBLIC ballpit_static)
