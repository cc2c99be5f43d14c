// Random directions and speeds, each a pure function of a hash.
#ifndef BP_ENGINE_RULES_DISORDER_H
#define BP_ENGINE_RULES_DISORDER_H

#include "base/maths.h"
#include "base/mix.h"
#include "engine/rules/vector.h"

// A unit vector, as likely to point one way as another: the first of a hash's points that falls inside the circle.
static inline bp_vector bp_disorder_direction(uint64_t hash)
{
    for (;; hash = bp_mix(hash)) {
        bp_vector point = {(int32_t)(uint32_t)hash + 0.5, (int32_t)(uint32_t)(hash >> 32) + 0.5};
        if (bp_dot(point, point) < 0x1p62)
            return bp_scaled(point, 1 / bp_magnitude(point));
    }
}

// From Rayleigh's distribution: the length of a vector whose two components are standard normal numbers.
static inline double bp_disorder_length(uint64_t hash)
{
    return sqrt(-2 * bp_maths_log(((double)(hash >> 12) + 0.5) * 0x1p-52));
}

#endif
