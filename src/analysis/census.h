// A census is the bulk state of a world's balls at one instant: their number, area fraction, range of sizes and masses,
// drift and temperature. The drift is the velocity of the centre of mass. The temperature is measured relative to it,
// so moving all balls together does not raise the temperature. This file also tells what kinds of wall a world has,
// since the walls decide which theory applies.
#ifndef BP_ANALYSIS_CENSUS_H
#define BP_ANALYSIS_CENSUS_H

#include "ballpit.h"

#include <stdbool.h>

typedef struct bp_census {
    size_t balls;       // how many balls were counted
    size_t stride;      // one stored ball in this many was examined; 1 for a full census
    double mass;        // the total mass of the counted balls
    double packing;     // the fraction of the box's area that all the world's balls cover
    bool has_obstacles; // the world has obstacles, so the balls may not be able to reach the whole box
    double smallest_radius, largest_radius;
    double lightest, heaviest;
    double drift_x, drift_y; // the velocity of the centre of mass
    double temperature;      // kT, an energy; NaN for fewer than two balls
} bp_census;

// Takes a census of at most `max_balls` balls, evenly spaced in memory, or of all balls if `max_balls` is 0.
bp_census bp_census_take(const bp_world *world, size_t max_balls);

// Takes a census that leaves out the balls heavier than `max_mass`.
bp_census bp_census_take_up_to_mass(const bp_world *world, size_t max_balls, double max_mass);

// Return the compressibility factor Z and the collision rate that theory.h predicts. Both are NaN unless the balls are
// a fluid of one radius with no obstacles, and the rate is also NaN unless they have one mass. The caller must check
// for itself that the box's sides, gravity and inelastic collisions do not spoil the prediction.
double bp_census_expected_compressibility(const bp_census *census);
double bp_census_expected_collision_rate(const bp_census *census);

// Returns whether the world has an obstacle, or a side of the box with its own restitution or temperature.
bool bp_census_has_custom_walls(const bp_world *world);

// Returns whether any wall has a velocity or shakes, even if the time at which it stops has passed.
bool bp_census_has_moving_walls(const bp_world *world);

#endif
