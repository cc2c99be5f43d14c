// Two-dimensional vectors of doubles, passed by value. The physics uses them for positions, velocities and
// accelerations.
#ifndef BP_ENGINE_RULES_VECTOR_H
#define BP_ENGINE_RULES_VECTOR_H

#include "base/portable.h"

typedef struct bp_vector {
    double x, y;
} bp_vector;

static inline double bp_dot(bp_vector a, bp_vector b)
{
    return a.x * b.x + a.y * b.y;
}

static inline bp_vector bp_scaled(bp_vector a, double factor)
{
    return (bp_vector){a.x * factor, a.y * factor};
}

static inline bp_vector bp_minus(bp_vector a, bp_vector b)
{
    return (bp_vector){a.x - b.x, a.y - b.y};
}

static inline bp_vector bp_plus(bp_vector a, bp_vector b)
{
    return (bp_vector){a.x + b.x, a.y + b.y};
}

static inline double bp_cross(bp_vector a, bp_vector b)
{
    return a.x * b.y - a.y * b.x;
}

static inline double bp_magnitude(bp_vector a)
{
    return sqrt(bp_dot(a, a));
}

#endif
