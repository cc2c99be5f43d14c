// The arithmetic of a collision between two balls. It has no branches, so that pair.c can use it for one pair and the
// vector kernels for many. Lengths are in position units and times in scaled time (substep.h). `relative` is always the
// second ball's velocity minus the first's.
//
// A pair is found only after it has sunk in a little. The default method of separation, called rewind, goes back to the
// moment at which the balls touched, collides them there, and lets them fly on. For an isolated pair that is exact,
// however long the substep is.
//
// Everything that changes a velocity is computed in doubles, the normal is never normalised, and each change is rounded
// to a float only when it is added. With float normals or float mass ratios, elastic balls steadily gain energy.
#ifndef BP_ENGINE_RULES_COLLISION_H
#define BP_ENGINE_RULES_COLLISION_H

#include "engine/rules/vector.h"

// The relative position of two balls.
typedef struct bp_gap {
    bp_vector delta; // from the first centre to the second; in a periodic box, to its nearest image
    double radius_sum;
    double excess; // radius_sum^2 - |delta|^2, which is positive if the balls overlap
} bp_gap;

// A change of velocity or of position for each ball of a pair.
typedef struct bp_changes {
    bp_vector first, second;
} bp_changes;

static inline bp_gap bp_collision_gap_from_sum(bp_vector delta, double radius_sum)
{
    return (bp_gap){delta, radius_sum, radius_sum * radius_sum - bp_dot(delta, delta)};
}

// The radii are in world units, and `scale` converts them to position units.
static inline bp_gap bp_collision_gap(bp_vector delta, float first_radius, float second_radius, double scale)
{
    return bp_collision_gap_from_sum(delta, ((double)first_radius + second_radius) * scale);
}

// Returns the depth of an overlap divided by `length`. The depth R - d is computed as (R^2 - d^2) / (R + d), for the
// radius sum R and the distance d, which avoids cancellation in floats.
static inline float bp_collision_relative_depth(bp_gap gap, float length)
{
    return (float)gap.excess / (((float)gap.radius_sum + sqrtf((float)bp_dot(gap.delta, gap.delta))) * length);
}

// Returns the depth of an overlap divided by the smaller radius.
static inline float bp_collision_depth(bp_gap gap, float first_radius, float second_radius, float scale)
{
    return bp_collision_relative_depth(gap, (first_radius < second_radius ? first_radius : second_radius) * scale);
}

// Returns how long ago an overlapping pair first touched, or NaN if it has no relative velocity. That is the positive
// root t of |delta - relative t| = radius_sum, or of a t^2 - 2 b t - excess = 0.
static inline double bp_collision_time_since_touch(bp_gap gap, bp_vector relative)
{
    double a = bp_dot(relative, relative);
    double b = bp_dot(gap.delta, relative);
    return (b + sqrt(b * b + a * gap.excess)) / a;
}

// The most substeps that a closing pair is rewound (test: a_late_hit_passes_along_a_row_and_leaves_it_in_place).
enum { BP_REWIND_SUBSTEPS = 8 };

// Returns whether a pair that touched `elapsed` ago is rewound to that touch. `duration` is the substep's length.
//
// A touch at most two substeps ago is always rewound. An older overlap normally has a cause other than flight, such as
// balls that were placed on each other. The exception is a hit that passes along a row of balls, and is delayed by a
// substep at each. So a pair that is still closing is also rewound, by up to `max_rewind`, provided that it has moved
// at most radius_sum / 4 since the touch. Without that bound the delays add up until balls pass through each other.
static inline bool bp_collision_can_rewind(bp_gap gap, bp_vector relative, double elapsed, double duration,
                                           double max_rewind)
{
    bool closing = bp_dot(gap.delta, relative) < 0;
    bool shallow = 16 * bp_dot(relative, relative) * (elapsed * elapsed) <= gap.radius_sum * gap.radius_sum;
    return (elapsed <= 2 * duration) | (closing & shallow & (elapsed <= max_rewind));
}

// An age (see below) has as many bits as the float velocities from which it is computed.
enum { BP_AGE_BITS = 24, BP_OLDEST_AGE = (1 << BP_AGE_BITS) - 1 };

// Returns the age by which a substep's collisions are ordered: the time since the touch, as an integer that saturates
// at two substeps. A NaN gives the oldest age.
static inline uint32_t bp_collision_age(double elapsed, double duration)
{
    double age = BP_OLDEST_AGE * elapsed / (2 * duration);
    return (uint32_t)(int32_t)(age < BP_OLDEST_AGE ? (age > 0 ? age : 0) : BP_OLDEST_AGE);
}

// Returns the changes of velocity in a collision of smooth balls. They lie along the normal, which may have any length.
// With the unit normal n and the restitution e, the first ball's is (1 + e) (relative . n) n m2 / (m1 + m2), and the
// second ball's follows from the conservation of momentum.
static inline bp_changes bp_collision_bounce(bp_vector normal, bp_vector relative, double first_mass,
                                             double second_mass, double restitution)
{
    double factor =
        (1 + restitution) * bp_dot(relative, normal) / (bp_dot(normal, normal) * (first_mass + second_mass));
    return (bp_changes){bp_scaled(normal, factor * second_mass), bp_scaled(normal, -factor * first_mass)};
}

// Returns the changes of velocity when each ball takes the other's.
static inline bp_changes bp_collision_swap(bp_vector relative)
{
    return (bp_changes){relative, bp_scaled(relative, -1)};
}

// Returns the changes of position that remove an overlap which cannot be rewound. They lie along the normal and keep
// the centre of mass. The 2 extra position units make sure that the overlap is gone after rounding.
static inline bp_changes bp_collision_push_apart(bp_gap gap, bp_vector normal, double first_mass, double second_mass)
{
    double depth = gap.radius_sum - sqrt(bp_dot(gap.delta, gap.delta)) + 2;
    double factor = depth / (sqrt(bp_dot(normal, normal)) * (first_mass + second_mass));
    return (bp_changes){bp_scaled(normal, -factor * second_mass), bp_scaled(normal, factor * first_mass)};
}

// Returns a collision's term of the virial, from which pressure is computed. It is the dot product of the impulse and
// `normal`, the vector between the centres. A swap of unequal masses gives the two balls different impulses, so their
// mean is used.
static inline double bp_collision_virial(bp_vector normal, bp_changes changes, double first_mass, double second_mass)
{
    return bp_dot(normal, bp_minus(bp_scaled(changes.second, second_mass), bp_scaled(changes.first, first_mass))) / 2;
}

#endif
