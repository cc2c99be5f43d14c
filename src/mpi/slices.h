// Checkpoints of a world that ranks share. Each rank reads or writes one slice of the file: a range of the balls'
// records. The format is the engine's own, so a file does not show how many ranks wrote it.
#ifndef BP_MPI_SLICES_H
#define BP_MPI_SLICES_H

#include "ballpit.h"

// These implement bp_job_load, the ranks' half of bp_job_check_save, and bp_job_save. All are collective.
bp_status bp_slices_load(bp_world **world, const char *path);
bp_status bp_slices_check_save(const char *path);
bp_status bp_slices_save(const bp_world *world, const char *path);

#endif
