// The arithmetic of one collision, without a branch, so that pair.c can use it for one pair and a kernel for many.
//
// It is rotate, resolve, rotate back without the trigonometry: the change of velocity lies along the contact normal, so
// the tangent is left alone. All is in doubles, the normal is never normalised, and each change of velocity is rounded
// to a float and then added. With float normals or float shares of mass, a gas steadily gains energy.
#ifndef BP_ENGINE_RULES_COLLISION_H
#define BP_ENGINE_RULES_COLLISION_H

#include "engine/rules/vector.h"

// How two balls stand, in units.
typedef struct bp_gap {
    bp_vector apart; // from the first centre to the second, by the shortest way
    double reach;    // the sum of the radii
    double excess;   // the square of that, less the square of the distance: they overlap if it is positive
} bp_gap;

static inline bp_gap bp_collision_gap_within(bp_vector apart, double reach)
{
    return (bp_gap){apart, reach, reach * reach - bp_dot(apart, apart)};
}

static inline bp_gap bp_collision_gap(bp_vector apart, float first_radius, float second_radius, double scale)
{
    return bp_collision_gap_within(apart, ((double)first_radius + second_radius) * scale);
}

// The depth of an overlap over a length in units.
static inline float bp_collision_depth_over(bp_gap gap, float length)
{
    return (float)gap.excess / (((float)gap.reach + sqrtf((float)bp_dot(gap.apart, gap.apart))) * length);
}

// Over the smaller radius.
static inline float bp_collision_depth(bp_gap gap, float first_radius, float second_radius, float scale)
{
    return bp_collision_depth_over(gap, (first_radius < second_radius ? first_radius : second_radius) * scale);
}

// How long ago an overlapping pair first touched: the root of |apart - relative * since| = reach. It is NaN when they
// have no relative velocity.
static inline double bp_collision_since(bp_gap gap, bp_vector relative)
{
    double a = bp_dot(relative, relative);
    double b = bp_dot(gap.apart, relative);
    return (b + sqrt(b * b + a * gap.excess)) / a;
}

// How long a pair that is still closing is remembered (a_late_hit_passes_along_a_row_and_leaves_it_in_place).
enum { BP_REWIND_SUBSTEPS = 8 };

// Whether an overlap has a touch worth going back to. One that is older than two substeps was not made by flying. But a
// hit that passes along a row of balls waits a substep at each, so a pair that is still closing is remembered for
// longer, until it has sunk in by a quarter of its reach. Without that bound the delays add up until balls pass through
// each other.
static inline bool bp_collision_is_fresh(bp_gap gap, bp_vector relative, double since, double span,
                                         double longest_rewind)
{
    bool closing = bp_dot(gap.apart, relative) < 0;
    bool shallow = 16 * bp_dot(relative, relative) * (since * since) <= gap.reach * gap.reach;
    return (since <= 2 * span) | (closing & shallow & (since <= longest_rewind));
}

enum { BP_AGE_BITS = 24, BP_OLDEST_AGE = (1 << BP_AGE_BITS) - 1 };

// How long ago a pair touched, as finely as the floats that it comes from can tell, up to two substeps. A pair with no
// relative velocity is as old as can be.
static inline uint32_t bp_collision_age(double since, double span)
{
    double age = BP_OLDEST_AGE * since / (2 * span);
    return (uint32_t)(int32_t)(age < BP_OLDEST_AGE ? (age > 0 ? age : 0) : BP_OLDEST_AGE);
}

typedef struct bp_changes {
    bp_vector first, second;
} bp_changes;

static inline bp_changes bp_collision_bounce(bp_vector normal, bp_vector relative, double first_mass,
                                             double second_mass, double restitution)
{
    double impulse =
        (1 + restitution) * bp_dot(relative, normal) / (bp_dot(normal, normal) * (first_mass + second_mass));
    return (bp_changes){bp_scaled(normal, impulse * second_mass), bp_scaled(normal, -impulse * first_mass)};
}

static inline bp_changes bp_collision_swap(bp_vector relative)
{
    return (bp_changes){relative, bp_scaled(relative, -1)};
}

// The shifts that part an old overlap along a normal, keeping its centre of mass. The two spare units outweigh
// rounding.
static inline bp_changes bp_collision_push(bp_gap gap, bp_vector normal, double first_mass, double second_mass)
{
    double depth = gap.reach - sqrt(bp_dot(gap.apart, gap.apart)) + 2;
    double push = depth / (sqrt(bp_dot(normal, normal)) * (first_mass + second_mass));
    return (bp_changes){bp_scaled(normal, -push * second_mass), bp_scaled(normal, push * first_mass)};
}

// Separation dot impulse. A swap of unequal masses gives the two balls different impulses, and this takes their mean.
static inline double bp_collision_virial(bp_vector normal, bp_changes changes, double first_mass, double second_mass)
{
    return bp_dot(normal, bp_minus(bp_scaled(changes.second, second_mass), bp_scaled(changes.first, first_mass))) / 2;
}

#endif
