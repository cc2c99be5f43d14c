find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

add_library(ballpit_scene STATIC
  group.c nearest.c option.c options.c parse.c
  builtin.c arrange.c classic.c hard.c showpiece.c
  scene.c sizing.c layout.c populate.c traits.c reheat.c
  lattice.c mesh.c region.c scatter.c neighbours.c relax.c
  maths.c random.c)
target_include_directories(ballpit_scene SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
target_link_libraries(ballpit_scene PUBLIC ballpit_crew ballpit_static)
