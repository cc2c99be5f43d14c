// Measures the balls in a subvolume, a rectangle within the box that the viewer calls a region: the number of balls of
// each type, their temperature and their pressure. A ball belongs to the rectangle that holds its centre. The pressure
// comes from the virial theorem, as for the whole box (sample.h), and a collision belongs to the rectangle in which the
// balls touched.
#ifndef BP_ANALYSIS_SUBVOLUME_H
#define BP_ANALYSIS_SUBVOLUME_H

#include "scene/hints.h"

enum { BP_SUBVOLUME_TYPES = 8 };

typedef struct bp_subvolume {
    bool estimated; // only some balls were examined, and the counts are scaled up
    size_t balls;
    size_t type_count; // the length of `types`, which lists the lowest types that occur, ascending
    struct bp_type_count {
        uint32_t type;
        size_t balls;
    } types[BP_SUBVOLUME_TYPES];
    double temperature; // kT about the centre of mass of the rectangle's balls; NaN for fewer than two balls
    double area;
} bp_subvolume;

// Measures one rectangle. If the world has more than `max_balls` balls, only about that many are examined, evenly
// spaced in memory. Errors: MEMORY, and those of a device.
bp_status bp_subvolume_measure(bp_world *world, bp_relative_region region, size_t max_balls, bp_subvolume *subvolume);

// The virials of several rectangles, summed over some steps. Initialise the struct as {0}.
typedef struct bp_subvolume_virials {
    double time;                    // the simulated time of those steps
    double total;                   // the virial of the whole box, as the engine sums it
    double recorded;                // the virial of all collisions in the lists of bp_world_collisions
    double regions[BP_MAX_REGIONS]; // the part of `recorded` that fell in each rectangle
} bp_subvolume_virials;

// Takes one step with the recording of collisions turned on, and adds the step to `virials`. Recording does not change
// the balls' motion. Errors: those of bp_world_step.
bp_status bp_subvolume_step(bp_world *world, const bp_relative_region *regions, size_t count,
                            bp_subvolume_virials *virials);

// Returns the pressure in rectangle `index`. Returns NaN before the first step, and also if balls rest on each other,
// because the engine does not record lasting contacts.
double bp_subvolume_pressure(const bp_subvolume *subvolume, const bp_subvolume_virials *virials, size_t index);

#endif
