// What the rest of the engine asks of the walls. The caller's side is in calls.c.
#ifndef BP_ENGINE_WALLS_WALLS_H
#define BP_ENGINE_WALLS_WALLS_H

#include "engine/world.h"

static inline bool bp_walls_is_set_to_move(const bp_wall *wall)
{
    return wall->vx != 0 || wall->vy != 0 || wall->shake_x != 0 || wall->shake_y != 0;
}

// ---- calls.c --------------------------------------------------------------------------------------------------------

// Gives a new world its sides. False when memory runs out.
bool bp_walls_create(bp_world *world);
void bp_walls_destroy(bp_world *world);

// Between steps: copies the walls aside, or returns false when memory runs out. Turning back needs no new room.
bool bp_walls_remember(bp_world *world, bp_wall_state *copy);
void bp_walls_turn_back(bp_world *world, const bp_wall_state *copy);
void bp_walls_discard(bp_memory *memory, const bp_wall_state *copy);

// NULL if no wall has the id.
bp_stored_wall *bp_walls_find(const bp_world *world, uint32_t id);

// Whether a wall could have these settings.
bp_status bp_walls_check(const bp_world *world, const bp_wall *wall);

// ---- motion.c -------------------------------------------------------------------------------------------------------

// How far a wall is from where its lines were given, at a time since its epoch, with or without its shaking.
bp_vector bp_walls_displacement(const bp_stored_wall *wall, double time, bool shaking);

// For the substep controller.
void bp_walls_report(const bp_world *world, bp_control_facts *facts);

// Moves the walls through world->substep, which began at the time `start`, and shows them to it. False when memory runs
// out.
bool bp_walls_begin_substep(bp_world *world, double start, double smallest_radius);

// ---- ledger.c -------------------------------------------------------------------------------------------------------

// Moves the hits in the world's tally into the walls' accounts. False when memory runs out.
bool bp_walls_book(bp_world *world);

// When a step ends: rounds the accounts into the walls' totals. Ranks call it together.
void bp_walls_close_accounts(bp_world *world);

#endif
