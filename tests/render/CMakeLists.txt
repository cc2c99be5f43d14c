if(NOT TARGET ballpit_render)
  return()
endif()

ballpit_add_test(colours.c LIBRARIES ballpit_render)
ballpit_add_test(pixels.c SOURCES canvas.c LIBRARIES ballpit_render)
ballpit_add_test(fields.c SOURCES canvas.c LIBRARIES ballpit_render)
ballpit_add_test(squash.c SOURCES canvas.c LIBRARIES ballpit_render)
ballpit_add_test(walls.c SOURCES canvas.c LIBRARIES ballpit_render)

# Runs pixels.c again in a hidden GLFW window, which is how a build without EGL draws.
find_program(BALLPIT_XVFB_RUN xvfb-run)
if(BALLPIT_XVFB_RUN)
  add_executable(test_render_without_egl pixels.c canvas.c ${PROJECT_SOURCE_DIR}/src/render/headless/glfw.c)
  target_include_directories(test_render_without_egl PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_render_without_egl PRIVATE ballpit_render PkgConfig::GLFW cmocka)
  add_test(NAME render.without_egl COMMAND ${BALLPIT_XVFB_RUN} --auto-servernum $<TARGET_FILE:test_render_without_egl>)
  set_tests_properties(render.without_egl PROPERTIES LABELS "render;slow" TIMEOUT 600)
endif()
