cmake_minimum_required(VERSION 3.21)
project(ballpit VERSION 1.2.0 LANGUAGES C DESCRIPTION "Collides very many balls in two dimensions")

option(BALLPIT_OPENMP "Run on several threads" ON)
option(BALLPIT_OPENGL "Build the view and render commands, if their packages are found" ON)
option(BALLPIT_EGL "Render with no display, if EGL is found" ON)
option(BALLPIT_OPENCL "Step on GPUs, if OpenCL's headers are found" ON)
set(with_posix_parts ${PROJECT_IS_TOP_LEVEL})
if(WIN32) # the programs need POSIX, and so do most tests
  set(with_posix_parts OFF)
endif()
option(BALLPIT_PROGRAMS "Build the programs" ${with_posix_parts})
option(BALLPIT_PYTHON_PACKAGE "Build the Python package" ${BALLPIT_PROGRAMS})
option(BALLPIT_PAGE "Build the viewer as a web page (Emscripten only: see scripts/web)" OFF)
option(BALLPIT_TESTS "Build the tests, if cmocka is found" ${with_posix_parts})
option(BALLPIT_EXAMPLES "Build the example programs" ${PROJECT_IS_TOP_LEVEL})
option(BALLPIT_INSTALL "Add the rules to install and package" ${PROJECT_IS_TOP_LEVEL})
option(BALLPIT_FUZZ "Build the fuzzers, and instrument the parsers for them (clang only)" OFF)
option(BALLPIT_WERROR "Treat warnings as errors" OFF)
set(BALLPIT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Compiler.cmake)
include(cmake/OpenCL.cmake)
include(cmake/Platform.cmake)

add_subdirectory(src/engine)

if(BALLPIT_EXAMPLES)
  add_subdirectory(examples)
endif()

# Every target from here on is linked with the maths library and OpenMP.
link_libraries(m ${openmp_target})

# The layers that the programs and the Python package share. docs/architecture.md describes each.
if(BALLPIT_PROGRAMS OR BALLPIT_PYTHON_PACKAGE)
  find_package(PkgConfig REQUIRED)
  foreach(layer src/options src/scene src/formats src/job src/analysis src/app)
    add_subdirectory(${layer})
  endforeach()
endif()

# Python cannot load an instrumented library, because it lacks the runtimes of the sanitizers and the fuzzer.
if(BALLPIT_PYTHON_PACKAGE AND NOT BALLPIT_SANITIZE AND NOT BALLPIT_FUZZ)
  add_subdirectory(python)
endif()

if(BALLPIT_PROGRAMS)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  foreach(layer src/report src/render src/viewer bench src/cli src/mpi)
    add_subdirectory(${layer})
  endforeach()
  unset(CMAKE_RUNTIME_OUTPUT_DIRECTORY)
endif()

if(BALLPIT_PAGE)
  foreach(layer src/options src/scene src/web)
    add_subdirectory(${layer})
  endforeach()
endif()

if(BALLPIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(BALLPIT_INSTALL)
  include(cmake/Install.cmake)
endif()
