// The radius, mass and velocity of each ball of a group. They are a pure function of the group, the seed and the ball's
// index, and do not depend on its position. Radii are not random: they are evenly spaced quantiles of their
// distribution, in ascending order. So a mixture has exact proportions, and the area that the balls cover is the same
// for every seed.
//
// Raw velocities are drawn from the Maxwell-Boltzmann distribution, or all have one speed. They are then shifted and
// scaled, so that the N balls have no momentum and a kinetic energy of exactly (N - 1) kT.
#ifndef BP_SCENE_PROPERTIES_H
#define BP_SCENE_PROPERTIES_H

#include "base/part.h"
#include "scene/group.h"
#include "scene/random.h"

typedef struct bp_properties {
    const bp_group *group;
    bp_stream stream;
    uint64_t first_id;     // the id of the ball with index 0
    bp_permutation masses; // shuffles the masses, to make them independent of a range of radii
    double max_mass;
    double drift[2], scale; // a thermal velocity is scale * (raw - drift); the scale is 0 for a group at rest
} bp_properties;

double bp_properties_radius(const bp_group *group, uint64_t index);

// Returns the radius or mass of ball number `turn`, for use when the number of balls is not known in advance. A
// mixture's values are taken in turn. A range is sampled with `uniform`, a random number between 0 and 1.
double bp_properties_sample(const bp_spread *spread, uint64_t turn, double uniform);

// Returns the area that all of a group's balls cover.
double bp_properties_area(const bp_group *group);

// Fills in the other members, after the caller has set `group`, `stream` and `first_id` and zeroed the rest. This takes
// one pass over the group's balls, which is divided among the processes, so all must call it (base/part.h). Errors:
// those of bp_part_sum.
bp_status bp_properties_prepare(bp_properties *properties, const bp_part *part, int threads);

// Up to BP_BATCH balls of one group, as arrays.
typedef struct bp_ball_batch {
    size_t count;
    uint64_t indices[BP_BATCH];
    double masses[BP_BATCH]; // in any unit that is the same for the whole group
    double vx[BP_BATCH], vy[BP_BATCH];
} bp_ball_batch;

// Draws a batch's raw velocities, given its indices and masses.
void bp_properties_draw_velocities(const bp_properties *properties, bp_ball_batch *batch);

// Writes a ball for each of a batch's indices, complete except for its position.
void bp_properties_make_balls(const bp_properties *properties, bp_ball_batch *batch, bp_ball *balls);

#endif
