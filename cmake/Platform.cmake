# Everything in the build that depends on the operating system. It sets these variables:
#   platform_sources         the files of src/base/platform/ to compile
#   platform_libraries       what the library links besides OpenMP
#   drop_unused_code         the linker's flag that leaves out functions which nothing calls
#   drop_unused_libraries    the same for shared libraries, as pkg-config gives it
#   export_list              a .def file that lists the shared library's exports (Windows only)
#   self_contained_module    flags that bind the Python package to its own engine, even if another is loaded
#   wheel_carries_libraries  whether the Python wheel bundles the libraries that it needs
set(platform_libraries m)
set(export_list "")
set(drop_unused_code LINKER:--gc-sections)
set(drop_unused_libraries -Wl,--as-needed)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  set(systems posix linux)
  set(self_contained_module LINKER:-Bsymbolic,--no-undefined)
  set(wheel_carries_libraries ON)
  if(have_opencl)
    list(APPEND platform_libraries ${CMAKE_DL_LIBS})
  endif()
  include(CheckSymbolExists)
  check_symbol_exists(__GLIBC__ stdint.h have_glibc)
  if(have_glibc)
    add_compile_definitions(BP_HAVE_IFUNC) # glibc has the indirect functions that base/clones.h needs
  endif()
elseif(CMAKE_SYSTEM_NAME STREQUAL Darwin)
  set(systems posix macos)
  set(drop_unused_code LINKER:-dead_strip)
  set(drop_unused_libraries -Wl,-dead_strip_dylibs)
  add_compile_definitions(_DARWIN_C_SOURCE) # its headers otherwise hide parts of POSIX 2008, such as O_NOFOLLOW
elseif(CMAKE_SYSTEM_NAME STREQUAL Emscripten)
  set(systems posix web)
elseif(MINGW)
  set(systems windows)
  set(platform_libraries pthread)
  # gcc keeps wide vectors on the stack as if it were aligned for them, which on Windows it is not (its bug 54412).
  add_compile_options($<$<C_COMPILER_ID:GNU>:-Wa,-muse-unaligned-vector-move>)
  # These two warnings are false alarms here: gcc checks formats by Microsoft's rules although MinGW's printf follows
  # C's, and MinGW's isfinite macro contains a conversion to float that is never evaluated.
  add_compile_options(-Wno-format -Wno-float-conversion)
  # A DLL exports by a list, so the same objects serve the static library too, and ballpit.h needs no dllimport.
  set(header ${PROJECT_SOURCE_DIR}/include/ballpit.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(READ ${header} declarations)
  string(REGEX MATCHALL "\nBP_API [^(]+" exports "${declarations}")
  list(TRANSFORM exports REPLACE ".*[ *\n]" "")
  list(JOIN exports "\n" exports)
  set(export_list ${PROJECT_BINARY_DIR}/ballpit.def)
  file(CONFIGURE OUTPUT ${export_list} CONTENT "EXPORTS\n${exports}\n")
else()
  message(FATAL_ERROR "src/base/platform/ has no file for ${CMAKE_SYSTEM_NAME}: see docs/platforms.md")
endif()

list(TRANSFORM systems REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/base/platform/\\0*.c")
file(GLOB platform_sources CONFIGURE_DEPENDS ${systems})
