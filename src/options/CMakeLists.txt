file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(ballpit_options STATIC ${sources})
target_link_libraries(ballpit_options PUBLIC ballpit_static)
