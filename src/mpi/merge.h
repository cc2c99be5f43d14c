// Streams the balls of all ranks through the first, in order of id, for the writers of text.
#ifndef BP_MPI_MERGE_H
#define BP_MPI_MERGE_H

#include "job/job.h"

// As bp_job_merge.
bp_status bp_merge_frames(const struct bp_frame *own, bp_frame_user *use, void *context);

#endif
