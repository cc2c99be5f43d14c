// Makes the ranks of an MPI job the crew. This is all that the program needs to know of MPI.
#ifndef BP_MPI_JOB_H
#define BP_MPI_JOB_H

// First of all. Without a launcher it makes a crew of one.
void bp_job_start(int *argc, char ***argv);

// Last of all. Returns the worst of the ranks' exit statuses, once every rank has said all that it had to say.
int bp_job_finish(int exit_status);

#endif
