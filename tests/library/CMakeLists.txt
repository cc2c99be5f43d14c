# Tests of the library as its users see it, and of the rules that the source keeps to. .ci/package tests installing.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

include(CheckLanguage)
check_language(CXX)
set(clients header.c)
# Sanitized builds leave out C++, whose compiler may be of another family and so need other sanitizer runtimes.
if(CMAKE_CXX_COMPILER AND NOT BALLPIT_SANITIZE AND NOT BALLPIT_FUZZ)
  enable_language(CXX)
  configure_file(header.c header.cpp COPYONLY)
  list(APPEND clients ${CMAKE_CURRENT_BINARY_DIR}/header.cpp)
  string(APPEND CMAKE_CXX_FLAGS " -Wold-style-cast")
endif()
foreach(client IN LISTS clients)
  string(REGEX REPLACE ".*\\." "header_as_" name ${client})
  add_executable(test_library_${name} ${client})
  set_target_properties(test_library_${name} PROPERTIES C_STANDARD 99 CXX_STANDARD 11 CXX_EXTENSIONS OFF
                        COMPILE_OPTIONS "-Wall;-Wextra;-pedantic-errors;-Werror" LINK_LIBRARIES ballpit::ballpit
                        INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/include)
  add_test(NAME library.${name} COMMAND test_library_${name})
endforeach()

ballpit_add_python_test(layers.py)
ballpit_add_python_test(names.py)
if(NOT BALLPIT_SANITIZE AND NOT BALLPIT_FUZZ)
  ballpit_add_python_test(symbols.py
                          ENVIRONMENT SHARED=$<TARGET_FILE:ballpit_shared> STATIC=$<TARGET_FILE:ballpit_static>)
endif()
if(BALLPIT_EXAMPLES)
  ballpit_add_python_test(examples.py ENVIRONMENT EXAMPLES=$<TARGET_FILE_DIR:example_first>)
endif()
ballpit_add_test(control_group.c)
