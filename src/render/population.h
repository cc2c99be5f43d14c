// What the balls of a world are like, from an even sample of them. It costs the same however many there are.
#ifndef BP_RENDER_POPULATION_H
#define BP_RENDER_POPULATION_H

#include "ballpit.h"
#include "engine/measure/filter.h"
#include "render/camera.h"

// Start one as {0}. Its memory is kept from one use to the next.
typedef struct bp_sightings {
    bp_coloured_body *items;
    size_t count, capacity;
} bp_sightings;

// What only a look at every ball can tell. Steps do not change it, so it is taken once.
typedef struct bp_extremes {
    double lightest, heaviest, largest_radius;
    bool has_colours, has_types; // whether any ball has a colour, and whether any two differ in type
} bp_extremes;

typedef struct bp_population {
    size_t count; // of all balls
    double lightest, heaviest, largest_radius, top_speed;
    double radius, mass;  // typical: the geometric means
    double speed;         // the root of the mean square
    double falling_speed; // what a fall from the mean height would give
    double speed_spread;  // of one component of the velocity about its mean: the standard deviation
    bp_point low, high;   // the corners of a rectangle round the sample, from the box's corner
} bp_population;

// Errors, of these two: MEMORY; and of the second, those of a device. After one, the list is empty.
bp_status bp_population_reserve(bp_sightings *list, size_t count);
bp_status bp_population_gather(bp_sightings *list, bp_world *world, bp_gather_filter gathering);

bp_extremes bp_population_extremes(const bp_world *world);

bp_population bp_population_describe(const bp_world *world, const bp_extremes *extremes, const bp_sightings *sample);

#endif
