add_library(ballpit_job STATIC job.c)
target_link_libraries(ballpit_job PUBLIC ballpit_static)
