find_package(cmocka CONFIG QUIET)
if(CMAKE_CROSSCOMPILING AND NOT cmocka_FOUND)
  add_library(cmocka INTERFACE)
  target_include_directories(cmocka INTERFACE support/cross)
elseif(NOT cmocka_FOUND)
  message(STATUS "cmocka was not found: the tests are left out")
  return()
endif()

# These build only what the tests with one label need.
add_custom_target(tests_threads)
add_custom_target(tests_cross)

function(ballpit_need_for_labels target)
  foreach(label IN LISTS ARGN)
    if(TARGET tests_${label})
      add_dependencies(tests_${label} ${target})
    endif()
  endforeach()
endfunction()

# ballpit_add_test(pairs.c LIBRARIES ...) in tests/engine makes the test engine.pairs from pairs.c.
function(ballpit_add_test source)
  cmake_parse_arguments(PARSE_ARGV 1 TEST "" "" "SOURCES;LIBRARIES;LABELS")
  get_filename_component(layer ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  get_filename_component(name ${source} NAME_WE)
  set(target test_${layer}_${name})
  add_executable(${target} ${source} ${TEST_SOURCES})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${target} PRIVATE TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
  target_link_libraries(${target} PRIVATE ${TEST_LIBRARIES} ballpit_static cmocka)
  ballpit_need_for_labels(${target} ${TEST_LABELS})
  add_test(NAME ${layer}.${name} COMMAND ${target})
  set_tests_properties(${layer}.${name} PROPERTIES LABELS "${layer};${TEST_LABELS}" TIMEOUT 600)
endfunction()

# Debian's Python modules are seen only by Debian's Python, which may not be the first on PATH.
find_program(BALLPIT_PYTHON python3 HINTS /usr/bin DOC "The Python that runs the tests of the command line")

# ballpit_add_python_test(run.py LABELS ... ENVIRONMENT ...) in tests/cli makes the test cli.run from a unittest file.
function(ballpit_add_python_test source)
  cmake_parse_arguments(PARSE_ARGV 1 TEST "" "" "LABELS;ENVIRONMENT")
  get_filename_component(layer ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  get_filename_component(name ${source} NAME_WE)
  add_test(NAME ${layer}.${name} COMMAND ${BALLPIT_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${source})
  ballpit_need_for_labels(ballpit ${TEST_LABELS})
  set(environment BALLPIT=${PROJECT_BINARY_DIR}/ballpit PYTHONPATH=${PROJECT_SOURCE_DIR}/tests ${TEST_ENVIRONMENT})
  set_tests_properties(${layer}.${name} PROPERTIES LABELS "${layer};python;${TEST_LABELS}" TIMEOUT 600
                       ENVIRONMENT "${environment}" FAIL_REGULAR_EXPRESSION "Ran 0 tests"
                       PASS_REGULAR_EXPRESSION "\nOK( \\(skipped=[0-9]+\\))?\n")
endfunction()

set(layers engine gpu checkpoint library)
if(BALLPIT_PROGRAMS)
  list(APPEND layers scene formats analysis render viewer bench cli mpi)
endif()
if(BALLPIT_PROGRAMS AND TARGET ballpit_python)
  list(APPEND layers python)
endif()
foreach(layer IN LISTS layers)
  add_subdirectory(${layer})
endforeach()
