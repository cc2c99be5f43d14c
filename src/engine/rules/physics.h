// The settings of a world that change its results, as opposed to those that only choose how the work is done. Values
// are in world units. ballpit.h gives the range of each, and docs/physics.md the reasons.
#ifndef BP_ENGINE_RULES_PHYSICS_H
#define BP_ENGINE_RULES_PHYSICS_H

#include "ballpit.h"

#include <stdbool.h>

typedef struct bp_physics {
    bp_mode mode;                         // how a collision sets the new velocities
    bp_separation separation;             // how it then removes the overlap
    double restitution, wall_restitution; // the speed of a rebound divided by the speed of approach
    double gravity[2];
    double dt;         // the length of a step
    double squash;     // the fraction of its radius by which a ball sinks into a wall before it rebounds
    double nudge;      // the speed given to a ball that BP_MODE_SWAP has stopped dead
    uint32_t substeps; // per step, or 0 to let the controller (control.h) choose
    uint32_t lifespan; // the wall bounces after which a ball is removed, or 0 for never
    uint64_t seed;     // for nudges, and for walls with a temperature
} bp_physics;

// Returns whether lasting contacts become springs (spring.h).
static inline bool bp_physics_has_springs(const bp_physics *physics)
{
    return physics->restitution < 1 && physics->mode == BP_MODE_ELASTIC && physics->separation == BP_SEPARATION_REWIND;
}

static inline bool bp_physics_is_lossy(const bp_physics *physics)
{
    return physics->restitution < 1 || physics->wall_restitution < 1;
}

#endif
