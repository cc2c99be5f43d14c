// What kind of gas a world holds, from its balls. Heat is motion about the centre of mass, so a drift of the whole gas
// adds none.
#ifndef BP_ANALYSIS_CENSUS_H
#define BP_ANALYSIS_CENSUS_H

#include "ballpit.h"

#include <stdbool.h>

typedef struct bp_census {
    size_t balls;    // those that were counted
    size_t stride;   // one slot in this many was counted
    double mass;     // of the counted balls together
    double packing;  // the share of the box that all balls cover
    bool obstructed; // there are obstacles, so the gas may not have the whole box
    double smallest_radius, largest_radius;
    double lightest, heaviest;
    double drift_x, drift_y; // the velocity of the centre of mass
    double temperature;      // kT: the kinetic energy about the centre of mass, over balls - 1. NaN below two balls.
} bp_census;

// Counts at most `sample` balls, spread evenly over the world; 0 counts them all.
bp_census bp_census_take(const bp_world *world, size_t sample);

// The same, of only the balls that are no heavier than this.
bp_census bp_census_take_lighter(const bp_world *world, size_t sample, double heaviest);

// Whether there is an obstacle, or a side with a restitution or a temperature of its own.
bool bp_census_has_special_walls(const bp_world *world);

// What theory expects of this gas: Z, and how often one ball collides in unit time. NaN unless it is a fluid of balls
// of one radius with no obstacles, and for the rate, of one mass. The sides, gravity and lossy collisions are the
// caller's to rule out.
double bp_census_expected_compressibility(const bp_census *census);
double bp_census_expected_collision_rate(const bp_census *census);

// Whether any wall has a velocity or a shake, even if its time is up.
bool bp_census_has_moving_walls(const bp_world *world);

#endif
