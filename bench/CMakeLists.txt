pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

add_library(ballpit_bench STATIC baseline.c budget.c figures.c frames.c harness.c page.c plan.c record.c
            samples.c scaling.c stamp.c suite.c summary.c sweep.c trial.c)
target_include_directories(ballpit_bench PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(ballpit_bench PUBLIC ballpit_analysis ballpit_crew ballpit_scene PkgConfig::JANSSON
                      PRIVATE $<TARGET_NAME_IF_EXISTS:ballpit_render>)

set(build "$<IF:$<CONFIG:>,unoptimised,$<CONFIG>>")
if(BALLPIT_SANITIZE)
  string(APPEND build " with sanitizers")
endif()
set_source_files_properties(stamp.c PROPERTIES COMPILE_DEFINITIONS
                            "BP_COMPILER=\"${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}\";BP_BUILD=\"${build}\"")

option(BALLPIT_PEERS "Build the comparison with other engines, for this machine's processor only" OFF)
if(BALLPIT_PEERS)
  add_subdirectory(peers)
endif()
