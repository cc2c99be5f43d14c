// The gas in a rectangle within the box: how many balls of each type have their centres there, their temperature, and
// their pressure. The pressure is the virial's, as for the whole box, with each collision counted where the balls
// touched.
#ifndef BP_ANALYSIS_SUBVOLUME_H
#define BP_ANALYSIS_SUBVOLUME_H

#include "scene/hints.h"

enum { BP_SUBVOLUME_TYPES = 8 };

typedef struct bp_subvolume {
    bool estimated; // the counts are scaled up from a sample
    size_t balls;
    size_t type_count; // of the lowest types that occur, which are listed in order
    struct bp_type_count {
        uint32_t type;
        size_t balls;
    } types[BP_SUBVOLUME_TYPES];
    double temperature; // kT about the rectangle's own centre of mass; NaN below two balls
    double area;
} bp_subvolume;

// Looks at an even sample of at most `sample` of the world's balls. Errors: MEMORY, and those of a device.
bp_status bp_subvolume_measure(bp_world *world, bp_box_part part, size_t sample, bp_subvolume *measured);

// The virials of several rectangles, summed over some steps. Start one as {0}.
typedef struct bp_subvolume_virials {
    double time;
    double whole;                 // as the engine counts it for the whole box
    double listed;                // of all the collisions that it listed
    double parts[BP_MAX_REGIONS]; // of those that were in each rectangle
} bp_subvolume_virials;

// Takes one step with its collisions listed, and adds them. That changes no result. Errors: those of bp_world_step.
bp_status bp_subvolume_step(bp_world *world, const bp_box_part *parts, size_t count, bp_subvolume_virials *virials);

// The pressure in rectangle `index`. NaN before the first step, and where balls rest on each other, since lasting
// contacts are not listed.
double bp_subvolume_pressure(const bp_subvolume *measured, const bp_subvolume_virials *virials, size_t index);

#endif
