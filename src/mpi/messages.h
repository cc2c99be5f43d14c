// The engine's communicator (base/comm.h) over MPI_COMM_WORLD, and bp_job_agree, which tells all ranks of a failure. By
// MPI's default an error in a call on a communicator ends the job, so the code in this folder does not check the
// results of such calls.
#ifndef BP_MPI_MESSAGES_H
#define BP_MPI_MESSAGES_H

#include "job/job.h"

// The tags of all point-to-point messages. An exchange tags each message with its direction, since in a ring of two
// ranks the neighbour below is also the neighbour above. The last two tags are merge.c's.
enum { BP_TAG_DOWNWARD, BP_TAG_UPWARD, BP_TAG_ABORT, BP_TAG_REQUEST, BP_TAG_BALLS };

// Sets a job's `comm`, `traffic` and `agree`. MPI must have been initialised.
void bp_messages_connect(bp_job *job);

#endif
