# The library. Its sources are compiled once, and the same objects make both the static and the shared form.
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED DOC "The folder that holds xxhash.h (Debian: libxxhash-dev)")

set(objects "")

# Compiles sources as a part of the library, and appends their objects to the list `objects`.
function(add_engine_objects target)
  add_library(${target} OBJECT ${ARGN})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(${target} SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
  target_compile_definitions(${target} PRIVATE XXH_INLINE_ALL)
  target_compile_options(${target} PRIVATE -ffunction-sections)
  target_link_libraries(${target} PRIVATE ${openmp_target})
  set(objects ${objects} $<TARGET_OBJECTS:${target}> PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB base_sources CONFIGURE_DEPENDS ../base/*.c)
list(APPEND sources ${base_sources} ${platform_sources})
list(FILTER sources EXCLUDE REGEX "/kernels/table\\.c$")
if(have_opencl)
  list(FILTER sources EXCLUDE REGEX "/gpu/absent\\.c$")
  add_engine_objects(ballpit_engine ${sources})
  ballpit_embed_opencl(ballpit_engine bp_gpu_program_text ${PROJECT_SOURCE_DIR}/src engine/gpu/kernels/program.cl)
else()
  list(FILTER sources EXCLUDE REGEX "/engine/gpu/[^/]*$")
  add_engine_objects(ballpit_engine ${sources} gpu/absent.c)
endif()

# kernels/table.c is compiled once for each instruction set, and the engine chooses among them at run time.
set(instruction_sets SCALAR)
if(EMSCRIPTEN)
  list(APPEND instruction_sets WASM)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  list(APPEND instruction_sets AVX2 AVX512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  list(APPEND instruction_sets NEON)
endif()
set(flags_AVX2 -mavx2 -mbmi -mbmi2)
set(flags_AVX512 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mbmi -mbmi2)

foreach(set IN LISTS instruction_sets)
  string(TOLOWER ballpit_kernels_${set} target)
  add_engine_objects(${target} cpu/kernels/table.c)
  target_compile_definitions(${target} PRIVATE BP_SIMD_SET_${set})
  target_compile_options(${target} PRIVATE ${flags_${set}})
  target_compile_definitions(ballpit_engine PRIVATE BP_HAVE_${set})
endforeach()

# The fuzzers need coverage only in the code that parses input. Instrumenting the step would just slow the other tests.
if(BALLPIT_FUZZ)
  list(FILTER sources EXCLUDE REGEX "/(checkpoint/[^/]*|record|decimal|words)\\.c$")
  set_source_files_properties(${sources} cpu/kernels/table.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
endif()

add_library(ballpit_static STATIC ${objects})
add_library(ballpit_shared SHARED ${objects} ${export_list})
foreach(library ballpit_static ballpit_shared)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PRIVATE ${platform_libraries}
                        $<BUILD_INTERFACE:${openmp_target}> $<INSTALL_INTERFACE:${openmp_flags}>)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME ballpit LINKER_LANGUAGE C
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
set_target_properties(ballpit_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                      EXPORT_NAME ballpit)
target_link_options(ballpit_shared PRIVATE ${drop_unused_code}) # drops what only the programs call
set_target_properties(ballpit_static PROPERTIES EXPORT_NAME static)
if(EMSCRIPTEN) # Emscripten has no shared libraries, so CMake makes this one static too
  set_target_properties(ballpit_shared PROPERTIES OUTPUT_NAME ballpit-shared)
endif()
add_library(ballpit::ballpit ALIAS ballpit_shared)
add_library(ballpit::static ALIAS ballpit_static)
