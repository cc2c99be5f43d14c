# All that the build knows of operating systems: which files of src/base/platform/ it takes, and the flags they need.
#   platform_libraries    what the library links besides OpenMP
#   drop_unused_code      the linker's flag that leaves out functions which nothing calls
set(platform_libraries m)
set(drop_unused_code LINKER:--gc-sections)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  set(systems posix linux)
  if(have_opencl)
    list(APPEND platform_libraries ${CMAKE_DL_LIBS})
  endif()
  include(CheckSymbolExists)
  check_symbol_exists(__GLIBC__ stdint.h have_glibc)
  if(have_glibc)
    add_compile_definitions(BP_LOADER_PICKS_CLONES)
  endif()
elseif(CMAKE_SYSTEM_NAME STREQUAL Darwin)
  set(systems posix macos)
  set(drop_unused_code LINKER:-dead_strip)
elseif(CMAKE_SYSTEM_NAME STREQUAL Emscripten)
  set(systems posix web)
else()
  message(FATAL_ERROR "src/base/platform/ has no file for ${CMAKE_SYSTEM_NAME}: see docs/platforms.md")
endif()

list(TRANSFORM systems REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/base/platform/\\0*.c")
file(GLOB platform_sources CONFIGURE_DEPENDS ${systems})
