# Builds one program for each engine and each broadphase, and ballpit-peers, which runs them. An engine whose package is
# missing is left out.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/peers)

add_library(peer_support OBJECT support.c)
add_library(peer_driver OBJECT driver.c)
add_library(broadphase_driver OBJECT broadphases/driver.c)
foreach(target peer_support peer_driver broadphase_driver)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PUBLIC ballpit_static)
endforeach()

# Builds one engine or broadphase. For example, add_target(peer lammps.c LIBRARY...) makes the program peer-lammps.
function(add_target kind source)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${kind}-${name} ${source})
  target_link_libraries(${kind}-${name} PRIVATE ${kind}_driver peer_support ${ARGN})
  add_dependencies(ballpit-peers ${kind}-${name})
endfunction()

pkg_check_modules(POPT REQUIRED IMPORTED_TARGET popt)
find_package(MPI QUIET COMPONENTS C)
add_executable(ballpit-peers main.c cases.c report.c runs.c targets.c)
target_link_libraries(ballpit-peers PRIVATE ballpit_bench ballpit_app PkgConfig::POPT)
target_compile_definitions(ballpit-peers PRIVATE BP_PEERS_FOLDER="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
                           BP_PEERS_MPIEXEC="${MPIEXEC_EXECUTABLE}")

# ballpit-peers needs these paths to compile a user's file. The example is built here only to keep it free of warnings.
target_compile_definitions(ballpit-peers PRIVATE BP_PEERS_SOURCE="${PROJECT_SOURCE_DIR}"
                           BP_PEERS_DRIVER="$<TARGET_OBJECTS:peer_driver>"
                           BP_PEERS_BROADPHASE_DRIVER="$<TARGET_OBJECTS:broadphase_driver>"
                           BP_PEERS_SUPPORT="$<TARGET_OBJECTS:peer_support>"
                           BP_PEERS_LIBRARY="$<TARGET_FILE:ballpit_static>" BP_PEERS_OPENMP="${openmp_flags}")
add_library(peer_example OBJECT example.c)

add_target(peer ballpit.c)
add_target(broadphase broadphases/ballpit.c)

# These peers need not give the same bits on every machine, so they get optimisations that ballpit cannot use.
add_target(peer textbook.c)
add_target(peer floor.c)
add_target(broadphase broadphases/textbook.c)
add_target(broadphase broadphases/sweep.c)
set_source_files_properties(textbook.c floor.c broadphases/textbook.c broadphases/sweep.c
                            PROPERTIES COMPILE_OPTIONS "-O3;-march=native;-ffp-contract=fast")

if(have_opencl)
  add_target(peer textbook-gpu.c)
  ballpit_embed_opencl(peer-textbook-gpu textbook_text ${CMAKE_CURRENT_SOURCE_DIR} textbook-gpu.cl)
endif()

pkg_check_modules(LAMMPS QUIET IMPORTED_TARGET liblammps)
if(LAMMPS_FOUND AND MPI_C_FOUND AND MPIEXEC_EXECUTABLE)
  add_target(peer lammps.c PkgConfig::LAMMPS MPI::MPI_C)
endif()

find_library(CHIPMUNK_LIBRARY chipmunk)
find_path(CHIPMUNK_INCLUDE_DIR chipmunk/chipmunk.h)
if(CHIPMUNK_LIBRARY AND CHIPMUNK_INCLUDE_DIR)
  add_target(peer chipmunk.c ${CHIPMUNK_LIBRARY})
  target_include_directories(peer-chipmunk SYSTEM PRIVATE ${CHIPMUNK_INCLUDE_DIR})
endif()

# Box2D 3 has a different API, and is not supported.
pkg_check_modules(BOX2D QUIET IMPORTED_TARGET box2d>=2.4.1 box2d<3)
include(CheckLanguage)
check_language(CXX)
if(BOX2D_FOUND AND CMAKE_CXX_COMPILER)
  enable_language(CXX)
  get_directory_property(options COMPILE_OPTIONS)
  list(FILTER options EXCLUDE REGEX "-prototypes$")
  set_directory_properties(PROPERTIES COMPILE_OPTIONS "${options}")
  add_target(peer box2d.cpp PkgConfig::BOX2D)
  add_target(broadphase broadphases/box2d.cpp PkgConfig::BOX2D)
endif()
