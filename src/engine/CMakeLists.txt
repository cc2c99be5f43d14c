add_library(ballpit_static STATIC error.c platform.c)
target_include_directories(ballpit_static PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(ballpit_static PUBLIC m)
