# The Python package links this layer too, so it must not depend on report/, which would bring in more libraries.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(ballpit_app STATIC ${sources})
target_link_libraries(ballpit_app PUBLIC ballpit_census ballpit_formats ballpit_job)
