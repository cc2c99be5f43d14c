# A toolchain file: cross-builds for macOS on Apple's processors with zig, which must be on PATH and brings the system's
# headers. The library links. The program only compiles, since the host has none of its libraries for macOS.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_C_COMPILER zig cc -target aarch64-macos)
find_program(CMAKE_AR llvm-ar REQUIRED)
find_program(CMAKE_RANLIB llvm-ranlib REQUIRED)
file(GLOB llvm_folders /usr/lib/llvm-*/bin)
find_program(CMAKE_INSTALL_NAME_TOOL llvm-install-name-tool HINTS ${llvm_folders} REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/host_headers.cmake)
set(CSV_LIBRARY csv CACHE STRING "Only a name: nothing here links it")
set(ZLIB_LIBRARY z CACHE STRING "Only a name: nothing here links it")
