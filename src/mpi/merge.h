// Streams the balls of all ranks through the first rank in order of id, so that it can write them as text.
#ifndef BP_MPI_MERGE_H
#define BP_MPI_MERGE_H

#include "formats/frame.h"

// Implements bp_job_merge.
bp_status bp_merge_frames(const bp_frame *local, bp_frame_callback *use, void *context);

#endif
