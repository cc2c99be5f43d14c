# A user's project. It fetches ballpit from BALLPIT_URL if that is given, and otherwise looks for an installed one.
cmake_minimum_required(VERSION 3.21)
project(client LANGUAGES C)

if(BALLPIT_URL)
  include(FetchContent)
  FetchContent_Declare(ballpit GIT_REPOSITORY ${BALLPIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(ballpit)
else()
  find_package(ballpit 1.0 REQUIRED)
endif()

add_executable(with_shared ../../../examples/first.c)
target_link_libraries(with_shared PRIVATE ballpit::ballpit)
add_executable(with_static ../../../examples/first.c)
target_link_libraries(with_static PRIVATE ballpit::static)
