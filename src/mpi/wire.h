// The engine's comm over MPI_COMM_WORLD, and the two ways in which a failure reaches the other ranks. A fault in MPI
// itself ends the job, which is MPI's default, so no result of a call on a communicator is checked.
#ifndef BP_MPI_WIRE_H
#define BP_MPI_WIRE_H

#include "job/job.h"

// Every tag in use. A message's tag says which way it travels, since two ranks are neighbours on both sides.
enum { BP_TAG_DOWNWARD, BP_TAG_UPWARD, BP_TAG_ABANDON, BP_TAG_REQUEST, BP_TAG_BALLS };

// After MPI has started.
bp_comm bp_wire_open(void);

// Counts all that goes through the comm.
const bp_traffic *bp_wire_traffic(void);

// As bp_job_agree.
bp_status bp_wire_agree(bp_status status);

// As the comm's `abandon`.
_Noreturn void bp_wire_abandon(const char *message);

#endif
