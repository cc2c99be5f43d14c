foreach(test decimal csv_reading tables lammps_styles other_reading round_trip scene_files)
  ballpit_add_test(${test}.c LIBRARIES ballpit_formats)
endforeach()

ballpit_add_python_test(commands.py)
ballpit_add_python_test(losing_nothing.py)
ballpit_add_python_test(replacing.py)
ballpit_add_python_test(peers.py LABELS slow)

# One fuzzer for each parser, named for the extension that it reads. As a test it makes a short seeded run.
if(BALLPIT_FUZZ)
  file(GLOB seeds_csv data/*.csv data/*.txt)
  file(GLOB seeds_data data/*.data)
  file(GLOB seeds_dump data/*.dump)
  file(GLOB seeds_xyz data/*xyz data/*.princeton) # which is known by its contents
  file(GLOB seeds_ini ${PROJECT_SOURCE_DIR}/examples/*.ini)
  file(GLOB seeds_ballpit ../checkpoint/data/*.ballpit)
  foreach(format csv data dump xyz ini ballpit)
    add_executable(fuzz_${format} fuzz.c)
    target_compile_definitions(fuzz_${format} PRIVATE EXTENSION=".${format}" XXH_INLINE_ALL)
    target_include_directories(fuzz_${format} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(fuzz_${format} PRIVATE ballpit_formats -fsanitize=fuzzer)
    file(COPY ${seeds_${format}} DESTINATION seeds/${format})
    list(JOIN seeds_${format} "," seeds)
    add_test(NAME formats.fuzz_${format}
             COMMAND fuzz_${format} -seed=1 -runs=4000 -dict=${CMAKE_CURRENT_SOURCE_DIR}/fuzz.dict -seed_inputs=${seeds})
    set_tests_properties(formats.fuzz_${format} PROPERTIES LABELS "formats;fuzz" TIMEOUT 600)
  endforeach()
endif()
