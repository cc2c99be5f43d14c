// Makes the ranks of an MPI job the job. This is all that the program needs to know of MPI.
#ifndef BP_MPI_LAUNCH_H
#define BP_MPI_LAUNCH_H

// First of all. Without a launcher it makes a job of one.
void bp_launch_start(int *argc, char ***argv);

// Last of all. Returns the worst of the ranks' exit statuses, once every rank has said all that it had to say.
int bp_launch_finish(int exit_status);

#endif
