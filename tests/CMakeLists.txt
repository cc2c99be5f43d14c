# The tests. Each file of a subfolder is one test, named FOLDER.FILE: a cmocka program, or a Python unittest script. A
# test has its folder's name as a label, and may have these too:
#   slow     left out of CI's minimal build, and of its build with the address sanitizer
#   threads  run under the thread sanitizer
#   cross    run in builds for other processors and systems, under an emulator
find_package(cmocka CONFIG QUIET)
if(CMAKE_CROSSCOMPILING AND NOT cmocka_FOUND)
  add_library(cmocka INTERFACE)
  target_include_directories(cmocka INTERFACE support/cross)
elseif(NOT cmocka_FOUND)
  message(STATUS "cmocka was not found: the tests are left out")
  return()
endif()

# The target tests_LABEL builds only what the tests with that label need.
add_custom_target(tests_threads)
add_custom_target(tests_cross)

# Makes `target` part of tests_LABEL, for each label after it that has such a target.
function(ballpit_add_to_label_targets target)
  foreach(label IN LISTS ARGN)
    if(TARGET tests_${label})
      add_dependencies(tests_${label} ${target})
    endif()
  endforeach()
endfunction()

# In tests/engine, ballpit_add_test(piles.c [SOURCES ...] [LIBRARIES ...] [LABELS ...]) adds the test engine.piles.
function(ballpit_add_test source)
  cmake_parse_arguments(PARSE_ARGV 1 TEST "" "" "SOURCES;LIBRARIES;LABELS")
  get_filename_component(layer ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  get_filename_component(name ${source} NAME_WE)
  set(target test_${layer}_${name})
  add_executable(${target} ${source} ${TEST_SOURCES})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${target} PRIVATE TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
  target_link_libraries(${target} PRIVATE ${TEST_LIBRARIES} ballpit_static cmocka)
  ballpit_add_to_label_targets(${target} ${TEST_LABELS})
  add_test(NAME ${layer}.${name} COMMAND ${target})
  set_tests_properties(${layer}.${name} PROPERTIES LABELS "${layer};${TEST_LABELS}" TIMEOUT 600)
endfunction()

# Debian's Python modules are seen only by Debian's Python, which may not be the first on PATH.
find_program(BALLPIT_PYTHON python3 HINTS /usr/bin DOC "The Python that runs the tests of the command line")

# In tests/cli, ballpit_add_python_test(run.py [LABELS ...] [ENVIRONMENT ...]) adds the test cli.run.
function(ballpit_add_python_test source)
  cmake_parse_arguments(PARSE_ARGV 1 TEST "" "" "LABELS;ENVIRONMENT")
  get_filename_component(layer ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  get_filename_component(name ${source} NAME_WE)
  add_test(NAME ${layer}.${name} COMMAND ${BALLPIT_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${source})
  file(STRINGS ${source} starts REGEX "unittest\\.main\\(")
  if(NOT starts) # a script that ran no test would exit with 0, and so pass
    message(FATAL_ERROR "${source} never calls unittest.main()")
  endif()
  ballpit_add_to_label_targets(ballpit ${TEST_LABELS})
  set(environment BALLPIT=${PROJECT_BINARY_DIR}/ballpit PYTHONPATH=${PROJECT_SOURCE_DIR}/tests ${TEST_ENVIRONMENT})
  set_tests_properties(${layer}.${name} PROPERTIES LABELS "${layer};python;${TEST_LABELS}" TIMEOUT 600
                       ENVIRONMENT "${environment}" FAIL_REGULAR_EXPRESSION "Ran 0 tests")
endfunction()

set(layers engine gpu checkpoint library)
if(BALLPIT_PROGRAMS)
  list(APPEND layers scene formats analysis render viewer bench cli mpi)
endif()
if(BALLPIT_PROGRAMS AND TARGET ballpit_python)
  list(APPEND layers python)
endif()
if(EMSCRIPTEN)
  list(APPEND layers web)
  # Link with little optimisation, since fully optimising a WebAssembly module takes longer than running its test.
  add_link_options(-O1 -sEXIT_RUNTIME -sNODERAWFS --pre-js=${CMAKE_CURRENT_SOURCE_DIR}/web/environment.js)
endif()
foreach(layer IN LISTS layers)
  add_subdirectory(${layer})
endforeach()
