if(NOT TARGET ballpit-mpi)
  return()
endif()

add_executable(mpi_abandon abandon.c)
target_link_libraries(mpi_abandon PRIVATE ballpit_mpi)

find_package(MPI COMPONENTS C REQUIRED QUIET)
add_executable(mpi_threadless threadless.c ${PROJECT_SOURCE_DIR}/src/cli/main_mpi.c)
target_link_libraries(mpi_threadless PRIVATE ballpit_cli ballpit_mpi MPI::MPI_C)

set(environment BALLPIT_MPI=$<TARGET_FILE:ballpit-mpi> BALLPIT_ABANDON=$<TARGET_FILE:mpi_abandon>
    BALLPIT_THREADLESS=$<TARGET_FILE:mpi_threadless> BALLPIT_MPIRUN=${MPIEXEC_EXECUTABLE})
ballpit_add_python_test(sameness.py LABELS slow ENVIRONMENT ${environment})
ballpit_add_python_test(files.py ENVIRONMENT ${environment})
ballpit_add_python_test(machine.py LABELS slow ENVIRONMENT ${environment})
ballpit_add_python_test(failures.py LABELS slow ENVIRONMENT ${environment})
