// Makes the ranks of an MPI job the job. This is all that the program needs to know of MPI.
#ifndef BP_MPI_LAUNCH_H
#define BP_MPI_LAUNCH_H

#include <stdbool.h>

// First of all. Without a launcher it makes a job of one. False means that this MPI allows a rank only one thread, and
// that it will keep to that.
bool bp_launch_start(int *argc, char ***argv);

// Last of all. Returns the worst of the ranks' exit statuses, once every rank has said all that it had to say.
int bp_launch_finish(int exit_status);

#endif
