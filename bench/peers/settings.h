// What the project's drivers of other engines share in choosing their settings.
#ifndef BP_PEERS_SETTINGS_H
#define BP_PEERS_SETTINGS_H

#include "bench/peers/peer.h"

#include <math.h>

// A count of substeps that grows with each level of effort by an eighth, or at least by one.
static inline int bp_settings_count(double least, int effort)
{
    int count = (int)fmin(fmax(round(least), 1), 1e4);
    for (int level = 0; level < effort; level++)
        count += count < 8 ? 1 : count / 8;
    return count;
}

// How many radii a ball would cover in a step, had it fallen through half the pile. The substeps that an engine needs
// to bear the pile's weight grow as this does. In the pit it is 2.5.
static inline double bp_settings_weight(const bp_peer_world *world)
{
    return sqrt(hypot(world->gravity_x, world->gravity_y) * world->depth) * BP_PEER_DT;
}

// The rate at which a settling pile's velocities are to decay. More than this slows its creep to rest.
static inline double bp_settings_damping(const bp_peer_world *world)
{
    return world->depth > 0 ? 4 * sqrt(hypot(world->gravity_x, world->gravity_y) / world->depth) : 0;
}

// The work of a solver by sequential impulses.
typedef struct bp_solver_settings {
    int substeps, passes;
} bp_solver_settings;

// In a gas a pass costs little, so passes are raised first; with fewer than 4, balls that meet two others at once lose
// energy. In a pile, substeps do more than further passes, and the pit collapses with two.
static inline bp_solver_settings bp_settings_of_solver(const bp_peer_world *world, int pile_passes)
{
    bp_solver_settings chosen = {world->effort < 3 ? 1 : world->effort - 1,
                                 world->effort < 2 ? 4 << world->effort : 16};
    if (world->depth > 0) {
        chosen.substeps = bp_settings_count(bp_settings_weight(world), world->effort);
        chosen.passes = pile_passes;
    }
    return chosen;
}

// Why an engine with one cell for every place in the box cannot take a world, or NULL. Its cells would either fill the
// memory or each hold thousands of balls.
static inline const char *bp_settings_refuse_grid(const bp_peer_world *world)
{
    return world->width * world->height > 1e5 * (double)world->count ? "its grid cannot cover so empty a box" : NULL;
}

#endif
