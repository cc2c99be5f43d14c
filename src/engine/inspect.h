// What the rest of the project, such as the command line and the viewer, may read of a world beyond ballpit.h. Every
// call takes a const world, and none changes the simulation. The header is neither installed nor exported, so it is
// free to change.
#ifndef BP_ENGINE_INSPECT_H
#define BP_ENGINE_INSPECT_H

#include "ballpit.h"
#include "engine/state/substep_report.h"
#include "engine/state/work.h"

struct bp_column;
struct bp_comm;

// Returns the length of one unit of the fixed-point positions (see state/box.h), which is a power of two.
double bp_inspect_unit(const bp_world *world);

// Returns whether the box is periodic along an axis, where 0 is x.
bool bp_inspect_is_periodic(const bp_world *world, int axis);

// Returns the communicator of the ranks (MPI processes) that share the world, or NULL.
const struct bp_comm *bp_inspect_comm(const bp_world *world);

// Returns the number of balls that this process holds: bp_world_count, unless ranks share the world.
size_t bp_inspect_local_count(const bp_world *world);

// Read the balls in storage order, as values or as the columns of state/columns.h. A ball's slot is its index in that
// order, and stays valid until the next call that takes a non-const world. Both calls fetch the balls from a device.
void bp_inspect_read_slots(const bp_world *world, size_t first, size_t count, bp_ball *balls);
const struct bp_column *bp_inspect_columns(const bp_world *world);

// Returns an error if the world's device was lost during a call that has no status, such as a measurement. That call's
// result then described an earlier state. Each loss is reported only once.
bp_status bp_inspect_device_status(const bp_world *world);

// Reads the next wall in order of id, the box's sides included. Start with *cursor at 0. Returns false after the last.
bool bp_inspect_next_wall(const bp_world *world, size_t *cursor, bp_wall *wall);

typedef struct bp_wall_detail {
    const bp_line *lines; // as they were given, without offset or shake; valid until a wall is added or removed
    double phase;         // of its shaking, as a fraction of the period from 0 up to 1; 0 if it does not shake
    double travel[2];     // how far it moved in the last step
} bp_wall_detail;

// Returns what bp_wall does not say of a wall. The wall must exist.
bp_wall_detail bp_inspect_wall_detail(const bp_world *world, uint32_t id);

// Returns statistics on what ran the steps, and what they cost.
bp_work_stats bp_inspect_work(const bp_world *world);

// Reports how the next step will be divided into substeps. It may read all the balls to find the fastest, so if
// ranks share the world, all of them must make the call.
bp_substep_report bp_inspect_substeps(const bp_world *world);

// Returns how many steps have raised the bp_warning whose value is 1 << bit. Unlike bp_inspect_substeps, it never takes
// a pass over the balls.
uint64_t bp_inspect_warned_steps(const bp_world *world, int bit);

// Gives the size of the CPU grid's cells, on the level (the grid for one range of radii) that has the most balls. The
// cells are aligned with the box's lower left corner. Returns false while there is no such grid.
bool bp_inspect_cell_size(const bp_world *world, double *width, double *height);

#endif
