// Checkpoints of a world that ranks share. Each rank reads or writes one slice of the file: a range of the balls'
// records. The format is the engine's own, so a file does not show how many ranks wrote it.
#ifndef BP_MPI_SLICES_H
#define BP_MPI_SLICES_H

#include "ballpit.h"

// These implement bp_job_load, bp_job_check_save's test that all ranks can open the file, and bp_job_save. Every rank
// must call them.
bp_status bp_slices_load(bp_world **world, const char *path);
bp_status bp_slices_check_save(const char *path);
bp_status bp_slices_save(const bp_world *world, const char *path);

#endif
