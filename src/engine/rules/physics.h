// The settings that change results.
#ifndef BP_ENGINE_RULES_PHYSICS_H
#define BP_ENGINE_RULES_PHYSICS_H

#include "ballpit.h"

#include <stdbool.h>

typedef struct bp_physics {
    bp_mode mode;
    bp_separation separation;
    double restitution, wall_restitution;
    double gravity[2];
    double dt;
    double squash, nudge;
    uint32_t substeps, lifespan;
    uint64_t seed;
} bp_physics;

// Whether lasting contacts are springs.
static inline bool bp_physics_is_bedding(const bp_physics *physics)
{
    return physics->restitution < 1 && physics->mode == BP_MODE_ELASTIC && physics->separation == BP_SEPARATION_REWIND;
}

static inline bool bp_physics_is_lossy(const bp_physics *physics)
{
    return physics->restitution < 1 || physics->wall_restitution < 1;
}

#endif
