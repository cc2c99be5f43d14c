if(NOT TARGET ballpit-mpi)
  return()
endif()

add_executable(mpi_abandon abandon.c)
target_link_libraries(mpi_abandon PRIVATE ballpit_mpi)

set(environment BALLPIT_MPI=$<TARGET_FILE:ballpit-mpi> BALLPIT_ABANDON=$<TARGET_FILE:mpi_abandon>
    BALLPIT_MPIRUN=${MPIEXEC_EXECUTABLE})
ballpit_add_python_test(sameness.py LABELS slow ENVIRONMENT ${environment})
ballpit_add_python_test(files.py ENVIRONMENT ${environment})
ballpit_add_python_test(failures.py LABELS slow ENVIRONMENT ${environment})
