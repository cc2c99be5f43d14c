if(NOT TARGET ballpit_render)
  return()
endif()

find_package(Threads REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(ballpit_viewer STATIC ${sources})
target_compile_definitions(ballpit_viewer PRIVATE GLFW_INCLUDE_NONE)
target_link_libraries(ballpit_viewer PUBLIC ballpit_render ballpit_analysis ballpit_scene
                      PRIVATE ballpit_formats PkgConfig::GLFW Threads::Threads)
