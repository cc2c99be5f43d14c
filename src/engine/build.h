// What scenes and file readers need beyond ballpit.h to build a world, before its first step.
#ifndef BP_ENGINE_BUILD_H
#define BP_ENGINE_BUILD_H

#include "ballpit.h"

struct bp_comm;

// What bp_world_add would say of one ball. The message names the cause alone, so that a reader can add the place.
bp_status bp_build_check_ball(const bp_world *world, const bp_ball *ball);

// Allocates for this many balls in all, so that adding them in chunks copies nothing.
bp_status bp_build_reserve(bp_world *world, size_t count);

// bp_world_add_with_ids for a caller who knows that the ids are distinct: it builds no index of them.
bp_status bp_build_add_distinct(bp_world *world, const bp_ball *balls, size_t count);

// Starts a wall that has just been set shaking at a fraction of its period. The id is one that exists.
void bp_build_set_wall_phase(bp_world *world, uint32_t id, double phase);

// Makes one world of several. Each rank brings a world with the same box and settings and any share of the balls, and
// ends with those of its own slab. From then on, every rank must call these together, and all get the answer for the
// whole world: bp_world_step, _measure, _measure_overlap, _measure_field and _hash, bp_reduce and bp_inspect_substeps.
// bp_world_count and _total and bp_instrument_audit speak of the whole world too. Reading and queries see the rank's
// own balls, and no ball may be added, removed or overwritten. A refusal is the same on all ranks. With one rank it
// does nothing.
bp_status bp_build_join(bp_world *world, const struct bp_comm *comm);

#endif
