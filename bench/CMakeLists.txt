file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(ballpit_bench STATIC ${sources})
target_include_directories(ballpit_bench PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(ballpit_bench PUBLIC ballpit_analysis ballpit_job ballpit_scene
                      PRIVATE $<TARGET_NAME_IF_EXISTS:ballpit_render>)

set(build "$<IF:$<CONFIG:>,unoptimised,$<CONFIG>>")
if(BALLPIT_SANITIZE)
  string(APPEND build " with sanitizers")
endif()
set_source_files_properties(stamp.c PROPERTIES COMPILE_DEFINITIONS
                            "BP_COMPILER=\"${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}\";BP_BUILD=\"${build}\"")

set_source_files_properties(calibration.c PROPERTIES COMPILE_OPTIONS -O2)

option(BALLPIT_PEERS "Build the comparison with other engines, for this machine's processor only" OFF)
if(BALLPIT_PEERS)
  add_subdirectory(peers)
endif()

# What the library's calls cost.
add_executable(ballpit-calls calls/main.c)
target_link_libraries(ballpit-calls PRIVATE ballpit_scene)
