// The settings that change results.
#ifndef BP_ENGINE_RULES_PHYSICS_H
#define BP_ENGINE_RULES_PHYSICS_H

#include "ballpit.h"

#include <stdbool.h>

static inline bool bp_boundary_is_periodic(bp_boundary boundary, int axis)
{
    return boundary == BP_BOUNDARY_PERIODIC || boundary == (axis ? BP_BOUNDARY_PERIODIC_Y : BP_BOUNDARY_PERIODIC_X);
}

static inline bp_boundary bp_boundary_of(bool periodic_x, bool periodic_y)
{
    return periodic_x   ? (periodic_y ? BP_BOUNDARY_PERIODIC : BP_BOUNDARY_PERIODIC_X)
           : periodic_y ? BP_BOUNDARY_PERIODIC_Y
                        : BP_BOUNDARY_WALLS;
}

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
