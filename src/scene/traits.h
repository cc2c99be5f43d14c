// What the balls of a group are like, wherever they stand. Ball `index` of a group has a radius, mass and velocity that
// depend on nothing else. Radii are the evenly spaced quantiles of their spread, in ascending order, so a mixture has
// exact shares and a packing is exact whatever the seed.
#ifndef BP_SCENE_TRAITS_H
#define BP_SCENE_TRAITS_H

#include "base/part.h"
#include "scene/group.h"
#include "scene/random.h"

typedef struct bp_traits {
    const bp_group *group;
    bp_stream stream;
    uint64_t first_id;
    bp_shuffle masses;
    double heaviest;
    double drift[2], scale; // turn raw velocities into ones with no momentum and the group's temperature
} bp_traits;

double bp_traits_radius(const bp_group *group, uint64_t index);

// For balls that come one by one, with no count: a mixture's values in turn, or a range's by a chance from 0 to 1.
double bp_traits_deal(const bp_spread *spread, uint64_t turn, double chance);

// The area that all of a group's balls cover.
double bp_traits_area(const bp_group *group);

// Completes traits that have a group, a stream and a first id, and are otherwise zeroed. This takes one pass over the
// group's balls, which the parts divide among them. Errors: those of bp_part_sum.
bp_status bp_traits_prepare(bp_traits *traits, const bp_part *part, int threads);

// Some balls of a group.
typedef struct bp_batch {
    size_t count;
    uint64_t indices[BP_BATCH];
    double weights[BP_BATCH]; // their masses, in any unit that is the same for the whole group
    double vx[BP_BATCH], vy[BP_BATCH];
} bp_batch;

// Given indices and weights, draws the velocities before drift and scale.
void bp_traits_draw_velocities(const bp_traits *traits, bp_batch *batch);

// Given indices, makes all of each ball but its position.
void bp_traits_make_balls(const bp_traits *traits, bp_batch *batch, bp_ball *balls);

#endif
