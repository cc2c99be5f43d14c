add_library(ballpit_analysis STATIC census.c log.c markup.c plot.c report.c scale.c speeds.c tally.c theory.c)
target_link_libraries(ballpit_analysis PUBLIC ballpit_static)
