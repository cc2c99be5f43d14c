// No two balls may have one id, and twins may lie on different ranks.
#ifndef BP_MPI_IDS_H
#define BP_MPI_IDS_H

#include "ballpit.h"

// All ranks call it together, each with its share of a checkpoint. Errors: FORMAT, MEMORY.
bp_status bp_ids_check(const bp_world *share);

#endif
