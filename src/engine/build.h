// What scenes and file readers need, beyond ballpit.h, to build a world before its first step. The header is internal
// to the project.
#ifndef BP_ENGINE_BUILD_H
#define BP_ENGINE_BUILD_H

#include "ballpit.h"

struct bp_comm;

// Checks one ball as bp_world_add would. The message gives only the cause, so that a file reader can add the file and
// line.
bp_status bp_build_check_ball(const bp_world *world, const bp_ball *ball);

// Reserves memory for `count` balls in all, so that adding them in chunks copies nothing.
bp_status bp_build_reserve(bp_world *world, size_t count);

// Does what bp_world_add_with_ids does, but trusts the caller that the ids are new and distinct, and skips that check.
bp_status bp_build_add_distinct(bp_world *world, const bp_ball *balls, size_t count);

// Starts a wall's shaking at a fraction of its period. Call it just after setting the shaking. The wall must exist.
void bp_build_set_wall_phase(bp_world *world, uint32_t id, double phase);

// Joins the worlds of several MPI ranks into one. Each rank brings a world with the same box and settings and any share
// of the balls, and ends with the balls of its slab, which is one strip of the box. All ranks get the same status. With
// one rank it does nothing.
//
// Afterwards these calls are collective (every rank must make them), and give every rank the result for the whole
// world: bp_world_step, _measure, _measure_overlap, _measure_field and _hash, bp_reduce and bp_inspect_substeps.
// bp_world_count, bp_world_total and bp_instrument_audit also describe the whole world. Reads and queries see only the
// rank's own balls, and no ball may be added, removed or overwritten.
bp_status bp_build_join(bp_world *world, const struct bp_comm *comm);

#endif
