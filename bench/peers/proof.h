// Whether an engine did a world's work as well as ballpit, so that its time counts.
#ifndef BP_PEERS_PROOF_H
#define BP_PEERS_PROOF_H

#include "bench/peers/worlds.h"

// Returns NULL, or the first thing that an engine got wrong in a run of so many steps. `ours` are ballpit's readings.
const char *bp_proof_fault(const bp_saved_world *world, const bp_readings *theirs, const bp_readings *ours, int steps);

#endif
