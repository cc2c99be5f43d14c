# The examples are built as a user's program would be, with only the public header and the shared library.
set_directory_properties(PROPERTIES INCLUDE_DIRECTORIES "" COMPILE_DEFINITIONS "")
foreach(example first game measure)
  add_executable(example_${example} ${example}.c)
  set_target_properties(example_${example} PROPERTIES OUTPUT_NAME ${example})
  target_link_libraries(example_${example} PRIVATE ballpit::ballpit m)
endforeach()
