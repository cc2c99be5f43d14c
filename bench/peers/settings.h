// Formulas that the built-in peers (the engines that ballpit is compared with) share for choosing their settings from a
// world and its `effort`, which is the level of accuracy asked for (peer.h).
#ifndef BP_PEERS_SETTINGS_H
#define BP_PEERS_SETTINGS_H

#include "bench/peers/peer.h"

#include <math.h>

// Returns a number of substeps that starts at `base`. Each level of effort adds an eighth, or at least 1.
static inline int bp_settings_substeps(double base, int effort)
{
    int count = (int)fmin(fmax(round(base), 1), 1e4);
    for (int level = 0; level < effort; level++)
        count += count < 8 ? 1 : count / 8;
    return count;
}

// Returns how many radii a ball would move in a step after falling through half the pile, which is 2.5 in the scene
// "pit". The number of substeps that an engine needs to support the pile's weight is proportional to this.
static inline double bp_settings_fall_speed(const bp_peer_world *world)
{
    return sqrt(hypot(world->gravity_x, world->gravity_y) * world->depth) * BP_PEER_DT;
}

// Returns the rate, per unit time, at which to damp the velocities of a settling pile, or 0 for a gas. Stronger damping
// would only slow the pile's creep to rest.
static inline double bp_settings_damping(const bp_peer_world *world)
{
    return world->depth > 0 ? 4 * sqrt(hypot(world->gravity_x, world->gravity_y) / world->depth) : 0;
}

// The settings of a sequential-impulse solver, such as Box2D's or Chipmunk's. A pass is one iteration of the solver.
typedef struct bp_solver_settings {
    int substeps, passes;
} bp_solver_settings;

// In a gas a pass costs little, so efforts 0, 1 and 2 give 4, 8 and 16 passes, and only then are substeps added. With
// fewer than 4 passes, a ball that meets two others at once loses energy. In a pile, substeps help more than passes do,
// and the scene "pit" collapses with only two substeps.
static inline bp_solver_settings bp_settings_of_solver(const bp_peer_world *world, int pile_passes)
{
    bp_solver_settings chosen = {world->effort < 3 ? 1 : world->effort - 1,
                                 world->effort < 2 ? 4 << world->effort : 16};
    if (world->depth > 0) {
        chosen.substeps = bp_settings_substeps(bp_settings_fall_speed(world), world->effort);
        chosen.passes = pile_passes;
    }
    return chosen;
}

// Returns the reason why an engine with a dense grid over the whole box cannot run a world, or NULL if it can. In a
// nearly empty box, the cells would either fill the memory or each hold thousands of balls.
static inline const char *bp_settings_why_no_grid(const bp_peer_world *world)
{
    return world->width * world->height > 1e5 * (double)world->count ? "its grid cannot cover so empty a box" : NULL;
}

#endif
