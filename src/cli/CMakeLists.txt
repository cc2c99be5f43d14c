pkg_check_modules(POPT REQUIRED IMPORTED_TARGET GLOBAL popt)

# The code that ballpit and ballpit-mpi share.
add_library(ballpit_cli STATIC command.c help.c outputs.c results.c commands/run.c commands/bench.c)
target_link_libraries(ballpit_cli PUBLIC ballpit_bench ballpit_analysis ballpit_app PRIVATE PkgConfig::POPT)

# The commands that only ballpit has.
add_library(ballpit_commands STATIC commands/compare.c commands/devices.c commands/scenes.c commands/validate.c)
target_link_libraries(ballpit_commands PUBLIC ballpit_cli)
if(TARGET ballpit_viewer)
  target_sources(ballpit_commands PRIVATE commands/render.c commands/view.c)
  target_link_libraries(ballpit_commands PRIVATE ballpit_viewer)
else()
  target_sources(ballpit_commands PRIVATE commands/no_opengl.c)
endif()

add_executable(ballpit main.c)
target_link_libraries(ballpit PRIVATE ballpit_commands)

# The man page is written by a program, which the build must be able to run.
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  add_executable(write_manual manual.c)
  target_link_libraries(write_manual PRIVATE ballpit_commands)
  set_target_properties(write_manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/ballpit.1 COMMAND write_manual ${PROJECT_BINARY_DIR}/ballpit.1
                     DEPENDS write_manual)
  add_custom_target(ballpit_manual ALL DEPENDS ${PROJECT_BINARY_DIR}/ballpit.1)
endif()
