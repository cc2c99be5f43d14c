# A toolchain file: builds WebAssembly with Debian's Emscripten, and runs the results under node.
include(/usr/share/emscripten/cmake/Modules/Platform/Emscripten.cmake)

# Debian's Emscripten would load the .wasm file by passing its path to fetch(), which node rejects.
set(CMAKE_CROSSCOMPILING_EMULATOR node --no-experimental-fetch)
# The linker's scripts need node modules from /usr/share/nodejs, which only Debian's own node searches by default.
set(CMAKE_C_LINKER_LAUNCHER ${CMAKE_COMMAND} -E env NODE_PATH=/usr/share/nodejs)

set(CMAKE_C_FLAGS_INIT -msimd128)
set(CMAKE_EXE_LINKER_FLAGS_INIT -sALLOW_MEMORY_GROWTH)

include(${CMAKE_CURRENT_LIST_DIR}/host_headers.cmake)

foreach(absent OPENMP OPENCL PROGRAMS INSTALL)
  set(BALLPIT_${absent} OFF CACHE BOOL "")
endforeach()
