# Builds the library behind `ballpit bench`, the program ballpit-calls and, on request, the comparison in peers/.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(ballpit_bench STATIC ${sources})
target_include_directories(ballpit_bench PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(ballpit_bench PUBLIC ballpit_analysis ballpit_job ballpit_scene
                      PRIVATE $<TARGET_NAME_IF_EXISTS:ballpit_render>)

# machine.c reports the compiler and the build type, and its first comment explains why it needs -O2.
set(build "$<IF:$<CONFIG:>,unoptimised,$<CONFIG>>")
if(BALLPIT_SANITIZE)
  string(APPEND build " with sanitizers")
endif()
set_source_files_properties(machine.c PROPERTIES COMPILE_OPTIONS -O2 COMPILE_DEFINITIONS
                            "BP_COMPILER=\"${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}\";BP_BUILD=\"${build}\"")

option(BALLPIT_PEERS "Build the comparison with other engines, for this machine's processor only" OFF)
if(BALLPIT_PEERS)
  add_subdirectory(peers)
endif()

add_executable(ballpit-calls calls/main.c)
target_link_libraries(ballpit-calls PRIVATE ballpit_analysis ballpit_scene)
