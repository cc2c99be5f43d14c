// Checkpoints, of which each rank reads or writes one slice of the records. The bytes are the engine's own, so a file
// does not tell how many ranks wrote it. Each call is that of the job, and all ranks make it together.
#ifndef BP_MPI_SLICES_H
#define BP_MPI_SLICES_H

#include "ballpit.h"

bp_status bp_slices_load(bp_world **world, const char *path);
bp_status bp_slices_check_save(const char *path);
bp_status bp_slices_save(const bp_world *world, const char *path);

#endif
