if(NOT TARGET ballpit_render)
  return()
endif()

ballpit_add_test(colours.c LIBRARIES ballpit_render)
ballpit_add_test(pixels.c SOURCES canvas.c LIBRARIES ballpit_render)
ballpit_add_test(fields.c SOURCES canvas.c LIBRARIES ballpit_render)
ballpit_add_test(squash.c SOURCES canvas.c LIBRARIES ballpit_render)
ballpit_add_test(walls.c SOURCES canvas.c LIBRARIES ballpit_render)
