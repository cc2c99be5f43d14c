find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(ballpit_scene STATIC ${sources})
target_include_directories(ballpit_scene SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
target_link_libraries(ballpit_scene PUBLIC ballpit_options ballpit_static)

# Random123 refuses processors that it does not know. For RISC-V it takes plain C, which is right for WebAssembly too.
if(EMSCRIPTEN)
  set_source_files_properties(random.c PROPERTIES COMPILE_DEFINITIONS __riscv)
endif()
