file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(ballpit_analysis STATIC ${sources})
target_link_libraries(ballpit_analysis PUBLIC ballpit_report ballpit_scene ballpit_static)
