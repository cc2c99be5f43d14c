# The real kernels on a real OpenCL device, which needs no GPU: PoCL runs them on the CPU.
set(BALLPIT_TEST_DEVICE opencl:0 CACHE STRING "The device on which the kernels are tested")
find_library(BALLPIT_OPENCL_LIBRARY libOpenCL.so.1 DOC "OpenCL's loader, to which the tests' mock hands its calls")
file(GLOB drivers /etc/OpenCL/vendors/*.icd)
if(NOT have_opencl OR NOT BALLPIT_OPENCL_LIBRARY OR NOT drivers OR CMAKE_CROSSCOMPILING)
  message(STATUS "The GPU's tests are left out; on Debian they need opencl-c-headers and pocl-opencl-icd")
  ballpit_add_test(absent.c)
  return()
endif()

add_library(test_gpu_mock MODULE mock.c)
target_include_directories(test_gpu_mock PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/include)
target_include_directories(test_gpu_mock SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
target_compile_definitions(test_gpu_mock PRIVATE REAL_LIBRARY="${BALLPIT_OPENCL_LIBRARY}")
set_target_properties(test_gpu_mock PROPERTIES OUTPUT_NAME OpenCL SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY mock)
set(mock $<TARGET_FILE_DIR:test_gpu_mock>)

find_package(Threads REQUIRED)
ballpit_add_test(sameness.c LIBRARIES test_engine_fixture)
ballpit_add_test(residence.c LIBRARIES test_engine_fixture Threads::Threads)
ballpit_add_test(faults.c LIBRARIES test_engine_fixture)
add_test(NAME gpu.recorded_hashes COMMAND test_engine_recorded_hashes)
set_tests_properties(gpu.recorded_hashes PROPERTIES LABELS gpu TIMEOUT 600)
set_property(TEST gpu.sameness gpu.recorded_hashes PROPERTY ENVIRONMENT BALLPIT_DEVICE=${BALLPIT_TEST_DEVICE})
set_property(TEST gpu.residence gpu.faults PROPERTY ENVIRONMENT LD_LIBRARY_PATH=${mock})
if(BALLPIT_SANITIZE)
  set_property(TEST gpu.sameness APPEND PROPERTY ENVIRONMENT BALLPIT_SEEDS=0,12)
endif()
if(BALLPIT_PROGRAMS)
  ballpit_add_python_test(commands.py ENVIRONMENT MOCK=${mock})
endif()
if(TARGET ballpit_viewer)
  ballpit_add_test(frames.c LIBRARIES ballpit_viewer)
  set_property(TEST gpu.frames PROPERTY ENVIRONMENT LD_LIBRARY_PATH=${mock})
endif()
if(TARGET ballpit_python)
  ballpit_add_python_test(package.py ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python
                          BALLPIT_DEVICE=${BALLPIT_TEST_DEVICE})
endif()

# PoCL takes half a minute to compile the kernels, and then keeps them. Tests side by side would each do so.
get_property(tests DIRECTORY PROPERTY TESTS)
set_tests_properties(${tests} PROPERTIES RESOURCE_LOCK opencl)

find_program(BALLPIT_CLANG clang DOC "The compiler that builds the kernels for GPUs, as a check")
find_path(BALLPIT_LIBCLC nvptx64--nvidiacl.bc PATHS /usr/lib/clc DOC "The folder of libclc, which it needs")
if(BALLPIT_CLANG AND BALLPIT_LIBCLC AND NOT BALLPIT_SANITIZE)
  ballpit_add_python_test(targets.py ENVIRONMENT CLANG=${BALLPIT_CLANG} LIBCLC=${BALLPIT_LIBCLC}
                          KERNELS=${PROJECT_BINARY_DIR}/src/engine/bp_gpu_program_text.cl)
endif()

# Oclgrind knows too few of LLVM's intrinsics to run optimised or inlined code.
find_library(BALLPIT_OCLGRIND oclgrind-rt-icd PATH_SUFFIXES oclgrind DOC "Oclgrind as an OpenCL driver")
if(BALLPIT_OCLGRIND AND NOT BALLPIT_SANITIZE)
  ballpit_add_test(races.c LABELS slow)
  set(environment LD_LIBRARY_PATH=${mock} BALLPIT_MOCK=exact OCL_ICD_VENDORS=${BALLPIT_OCLGRIND} OCLGRIND_DATA_RACES=1
      OCLGRIND_CHECK_API=1 OCLGRIND_MAX_ERRORS=10 "OCLGRIND_BUILD_OPTIONS=-cl-opt-disable -Dalways_inline=unused")
  set_tests_properties(gpu.races PROPERTIES ENVIRONMENT "${environment}" FAIL_REGULAR_EXPRESSION "Kernel: |Oclgrind - ")
endif()
