# The measurements behind app/'s warnings. The Python package links them too, so they must not depend on report/.
file(GLOB census_sources census.c energy.c subset.c theory.c)
add_library(ballpit_census STATIC ${census_sources})
target_link_libraries(ballpit_census PUBLIC ballpit_static)

if(BALLPIT_PROGRAMS)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
  list(REMOVE_ITEM sources ${census_sources})
  add_library(ballpit_analysis STATIC ${sources})
  target_link_libraries(ballpit_analysis PUBLIC ballpit_census ballpit_report ballpit_scene)
endif()
