find_package(MPI COMPONENTS C QUIET)
if(NOT MPI_C_FOUND)
  message(STATUS "MPI was not found: ballpit-mpi is left out (Debian: libopenmpi-dev)")
  return()
endif()

add_library(ballpit_mpi STATIC launch.c merge.c messages.c slices.c)
target_link_libraries(ballpit_mpi PUBLIC ballpit_job PRIVATE MPI::MPI_C)

add_executable(ballpit-mpi ../cli/main_mpi.c)
target_link_libraries(ballpit-mpi PRIVATE ballpit_cli ballpit_mpi)
