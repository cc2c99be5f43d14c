// Starts and ends MPI, and installs its ranks as the job of job/job.h. The program needs no other knowledge of MPI.
#ifndef BP_MPI_LAUNCH_H
#define BP_MPI_LAUNCH_H

#include <stdbool.h>

// Call this first in main. Without a launcher such as mpirun, the job has one rank. Returns false if this MPI does not
// allow threads, in which case each rank is limited to one.
bool bp_launch_start(int *argc, char ***argv);

// Call this last in main. It waits for every rank, and returns the highest of their exit statuses.
int bp_launch_finish(int exit_status);

#endif
