# Tests of ballpit-mpi under mpirun. The two C files are programs that those tests launch.
if(NOT TARGET ballpit-mpi)
  return()
endif()

add_executable(mpi_abort_all abort_all.c)
target_link_libraries(mpi_abort_all PRIVATE ballpit_mpi)

find_package(MPI COMPONENTS C REQUIRED QUIET)
add_executable(mpi_threadless threadless.c ${PROJECT_SOURCE_DIR}/src/cli/main_mpi.c)
target_link_libraries(mpi_threadless PRIVATE ballpit_cli ballpit_mpi MPI::MPI_C)

set(environment BALLPIT_MPI=$<TARGET_FILE:ballpit-mpi> BALLPIT_ABORT_ALL=$<TARGET_FILE:mpi_abort_all>
    BALLPIT_THREADLESS=$<TARGET_FILE:mpi_threadless> BALLPIT_MPIRUN=${MPIEXEC_EXECUTABLE})
ballpit_add_python_test(sameness.py LABELS slow ENVIRONMENT ${environment})
ballpit_add_python_test(files.py ENVIRONMENT ${environment})
ballpit_add_python_test(machine.py LABELS slow ENVIRONMENT ${environment})
ballpit_add_python_test(failures.py LABELS slow ENVIRONMENT ${environment})
