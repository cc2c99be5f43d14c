# Tests of the engine, one program for each file. ../CMakeLists.txt explains the labels.
add_library(test_engine_fixture STATIC fixture.c rule_worlds.c)
target_include_directories(test_engine_fixture PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_engine_fixture PUBLIC ballpit_static cmocka)

add_library(test_engine_allocator OBJECT allocator.c)
target_include_directories(test_engine_allocator PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_options(test_engine_allocator INTERFACE
                    LINKER:--wrap=malloc,--wrap=calloc,--wrap=aligned_alloc,--wrap=realloc,--wrap=free,--wrap=qsort)

# On Windows the recorded hashes are also checked on two threads, both through the DLL and with the static library.
if(WIN32)
  add_executable(test_engine_dll recorded_hashes.c)
  target_include_directories(test_engine_dll PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(test_engine_dll PRIVATE PUBLIC_CALLS_ONLY)
  target_link_libraries(test_engine_dll PRIVATE ballpit_shared cmocka)
  set_target_properties(test_engine_dll PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}) # beside the DLL
  add_dependencies(tests_cross test_engine_dll)
  add_test(NAME engine.dll_on_threads COMMAND test_engine_dll)
  add_test(NAME engine.recorded_hashes_on_threads COMMAND test_engine_recorded_hashes)
  set_tests_properties(engine.dll_on_threads engine.recorded_hashes_on_threads
                       PROPERTIES LABELS "engine;cross" TIMEOUT 600 ENVIRONMENT BALLPIT_THREADS=2)
endif()

find_package(Threads REQUIRED)
link_libraries(test_engine_fixture)

foreach(name classic small_cases extremes limits squash_lifespan_nudge settings measurements)
  ballpit_add_test(${name}.c LABELS cross)
endforeach()
target_compile_definitions(test_engine_settings PRIVATE PROJECT_VERSION="${PROJECT_VERSION}")
foreach(name shots racks control contact_order obstacles jams wall_calls few_balls balls arrays radix unwrapping queries
        skin sums bad_starts)
  ballpit_add_test(${name}.c)
endforeach()
foreach(name springs wall_energy piles)
  ballpit_add_test(${name}.c LABELS slow)
endforeach()
foreach(name overlaps fields collisions edits neighbour_list)
  ballpit_add_test(${name}.c LABELS threads)
endforeach()
ballpit_add_test(threads.c LIBRARIES Threads::Threads LABELS threads)
ballpit_add_test(ranks.c LIBRARIES Threads::Threads LABELS threads)
ballpit_add_test(memory.c LIBRARIES test_engine_allocator)
ballpit_add_test(out_of_memory.c LIBRARIES test_engine_allocator)
ballpit_add_test(soak.c LIBRARIES test_engine_allocator LABELS slow)
ballpit_add_test(recorded_hashes.c LABELS threads cross)

# Waking threads takes far longer than stepping these small worlds. So engine.sameness lets one thread do the share of
# every worker, and only its slow twin uses real threads.
ballpit_add_test(sameness.c LABELS cross)
add_dependencies(tests_threads test_engine_sameness)
set_tests_properties(engine.sameness PROPERTIES ENVIRONMENT OMP_THREAD_LIMIT=1)
add_test(NAME engine.sameness_on_threads COMMAND test_engine_sameness)
set_tests_properties(engine.sameness_on_threads PROPERTIES LABELS "engine;threads;slow" TIMEOUT 600)

if(CMAKE_CROSSCOMPILING OR BALLPIT_SANITIZE) # these builds run many times slower, so they try fewer seeds
  set_property(TEST engine.sameness APPEND PROPERTY ENVIRONMENT BALLPIT_SEEDS=0,12)
  set_tests_properties(engine.sameness_on_threads PROPERTIES ENVIRONMENT BALLPIT_SEEDS=12,12)
  set_tests_properties(engine.ranks PROPERTIES ENVIRONMENT BALLPIT_SEEDS=0,36)
  set_tests_properties(engine.edits PROPERTIES ENVIRONMENT BALLPIT_SEEDS=0,18)
endif()
