foreach(test resume in_memory damage atomic_file)
  ballpit_add_test(${test}.c)
endforeach()
target_compile_definitions(test_checkpoint_damage PRIVATE XXH_INLINE_ALL)
