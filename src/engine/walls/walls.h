// The engine's internal functions on a world's walls, whose data are in set.h. The public calls, such as
// bp_world_add_wall, are declared in ballpit.h. How a ball bounces off a wall is in rules/move.c.
#ifndef BP_ENGINE_WALLS_WALLS_H
#define BP_ENGINE_WALLS_WALLS_H

#include "engine/world.h"

// Returns whether a wall has a velocity or a shake, even if the time at which it stops has passed.
static inline bool bp_walls_has_motion(const bp_wall *wall)
{
    return wall->vx != 0 || wall->vy != 0 || wall->shake_x != 0 || wall->shake_y != 0;
}

// ---- Between steps (walls.c) ----------------------------------------------------------------------------------------

// Gives a new world the four sides of its box. Returns false when memory runs out.
bool bp_walls_create(bp_world *world);
void bp_walls_destroy(bp_world *world);

// Copies the walls' state, or returns false when memory runs out. Restoring it allocates nothing, and so cannot fail.
bool bp_walls_take_snapshot(bp_world *world, bp_wall_snapshot *snapshot);
void bp_walls_restore_snapshot(bp_world *world, const bp_wall_snapshot *snapshot);
void bp_walls_free_snapshot(bp_memory *memory, const bp_wall_snapshot *snapshot);

// Returns the wall with an id, or NULL if there is none. A periodic axis has no sides.
bp_stored_wall *bp_walls_find(const bp_world *world, uint32_t id);

// Returns a wall as bp_world_read_wall gives it, with its offset at the present time.
bp_wall bp_walls_current_settings(const bp_world *world, const bp_stored_wall *stored);

// Returns BP_ERROR_ARGUMENT, with a message, if any of a wall's settings is out of range.
bp_status bp_walls_check(const bp_world *world, const bp_wall *wall);

// ---- During a step (stepping.c) -------------------------------------------------------------------------------------

// Returns how far a wall has moved by the given time from where its lines were given. The time and the result are in
// world units.
bp_vector bp_walls_displacement(const bp_stored_wall *wall, double time, bool with_shake);

// Fills in what the substep controller needs to know about the walls. inputs->wall_speed must be 0.
void bp_walls_fill_inputs(const bp_world *world, bp_control_inputs *inputs);

// Moves the walls through world->substep, which begins at the time `start`, and points that substep to them. Returns
// false when memory runs out.
bool bp_walls_begin_substep(bp_world *world, double start, double smallest_radius);

// Moves the wall impulses from the world's tally into the step's sums. Returns false when memory runs out.
bool bp_walls_collect_impulses(bp_world *world);

// Adds the step's sums to the totals in each wall's settings, and clears them. If ranks (MPI processes) share the
// world, all must make this call.
void bp_walls_end_step(bp_world *world);

#endif
