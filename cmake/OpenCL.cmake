# OpenCL is loaded at run time, so the build needs only its headers. Kernels are compiled in as text.
find_path(OPENCL_INCLUDE_DIR CL/cl.h DOC "The folder that holds CL/cl.h (Debian: opencl-c-headers)")
if(BALLPIT_OPENCL AND OPENCL_INCLUDE_DIR)
  set(have_opencl ON)
else()
  set(have_opencl OFF)
  message(STATUS "The GPU back end is left out; on Debian it needs opencl-c-headers")
endif()

# Adds to a target a C string called `name`, which holds the OpenCL source `input` with its includes expanded. `input`
# and the includes are relative to `root`.
function(ballpit_embed_opencl target name root input)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name})
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed_opencl.cmake)
  add_custom_command(OUTPUT ${output}.c BYPRODUCTS ${output}.cl DEPENDS ${script} DEPFILE ${output}.d
                     COMMAND ${CMAKE_COMMAND} -DROOT=${root} -DINPUT=${input} -DOUTPUT=${output} -DNAME=${name}
                             -P ${script}
                     VERBATIM)
  target_sources(${target} PRIVATE ${output}.c)
  target_include_directories(${target} SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
endfunction()
