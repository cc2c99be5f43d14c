// Copies balls out of a world, and estimates their typical size, mass and speed. The estimates choose the level of
// detail and the colour scales. They come from an evenly spaced sample, so their cost does not grow with the world.
#ifndef BP_RENDER_BALL_STATS_H
#define BP_RENDER_BALL_STATS_H

#include "ballpit.h"
#include "base/list.h"
#include "engine/measure/filter.h"
#include "render/camera.h"

typedef BP_LIST(bp_coloured_body) bp_ball_list;

// Properties of the whole world that a sample could miss. Steps cannot widen them, so they need to be measured again
// only when the world is edited.
typedef struct bp_ball_extremes {
    double lightest, heaviest, largest_radius;
    bool has_colours, has_types; // whether any ball has a colour, and whether any two differ in type
} bp_ball_extremes;

typedef struct bp_ball_stats {
    size_t count; // of all balls in the world
    double lightest, heaviest, largest_radius, top_speed;
    double typical_radius, typical_mass; // geometric means
    double rms_speed;                    // root mean square
    double falling_speed;      // what a ball would gain by falling from the mean position to the floor of the box
    double velocity_deviation; // the standard deviation of one component of velocity
    bp_point low, high;        // the sample's bounding box, measured from the lower left corner of the world's box
} bp_ball_stats;

// Empties a list and reserves space for `count` balls. Errors: MEMORY.
bp_status bp_ball_stats_reserve(bp_ball_list *list, size_t count);

// Replaces a list's contents with the balls that pass a filter. On failure the list is empty. Errors: MEMORY, DEVICE.
bp_status bp_ball_stats_gather(bp_ball_list *list, bp_world *world, bp_gather_filter filter);

// Measures the extremes, by reading every ball of the world.
bp_ball_extremes bp_ball_stats_extremes(const bp_world *world);

// Computes the statistics of a sample. With an empty sample, every member except `count` is 0.
bp_ball_stats bp_ball_stats_estimate(const bp_world *world, const bp_ball_extremes *extremes,
                                     const bp_ball_list *sample);

#endif
