// Linked with ballpit-mpi's main, this imitates an MPI library that allows no threads, for machine.py. It overrides
// MPI_Init_thread through MPI's profiling interface.
#include <mpi.h>

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    (void)required;
    return PMPI_Init_thread(argc, argv, MPI_THREAD_SINGLE, provided);
}
