// Random directions and speeds for the physics. Each is a pure function of a 64-bit hash, with no generator state, so
// the result does not depend on which thread or device asks, or in what order.
#ifndef BP_ENGINE_RULES_NOISE_H
#define BP_ENGINE_RULES_NOISE_H

#include "base/maths.h"
#include "base/mix.h"
#include "engine/rules/vector.h"

// Returns a uniformly distributed unit vector, by rejection sampling: the two halves of the hash are a point in a
// square, and the hash is mixed again until that point lies inside the circle of radius 2^31.
static inline bp_vector bp_noise_direction(uint64_t hash)
{
    for (;; hash = bp_mix(hash)) {
        bp_vector point = {(int32_t)(uint32_t)hash + 0.5, (int32_t)(uint32_t)(hash >> 32) + 0.5};
        if (bp_dot(point, point) < 0x1p62)
            return bp_scaled(point, 1 / bp_magnitude(point));
    }
}

// Returns a sample of the Rayleigh distribution, sqrt(-2 ln u) for u uniform in (0, 1). It is distributed as the length
// of a vector whose two components are standard normal.
static inline double bp_noise_rayleigh(uint64_t hash)
{
    return sqrt(-2 * bp_maths_log(((double)(hash >> 12) + 0.5) * 0x1p-52));
}

#endif
