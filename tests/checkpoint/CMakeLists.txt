# Tests of checkpoints, and of the atomic replacement of files by which they are saved.
foreach(test resume in_memory damage atomic_file exchange)
  ballpit_add_test(${test}.c)
endforeach()
target_compile_definitions(test_checkpoint_damage PRIVATE XXH_INLINE_ALL)
if(WIN32)
  ballpit_add_test(windows.c LABELS cross)
endif()
