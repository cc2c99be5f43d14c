// The experiments that hold the engine against published physics. Each starts its own worlds and gives a few readings;
// what they must come to is decided in validation.c. Their lengths are set in steps beforehand, from the collision
// rate that theory expects, so that they also end under a rule that makes no collisions.
#ifndef BP_ANALYSIS_VALIDATE_EXPERIMENTS_H
#define BP_ANALYSIS_VALIDATE_EXPERIMENTS_H

#include "engine/inspect.h"
#include "options/options.h"

enum { BP_MAX_READINGS = 3 };

typedef struct bp_reading {
    const char *quantity, *source;
    double measured, reference;
    double error; // the standard error of a mean; NaN for a figure that is not one
    double floor; // what rounding alone may add, where only the experiment can know it
} bp_reading;

typedef struct bp_experiment {
    bp_options options; // of the gas
    double parameter;   // its meaning is the method's
    bool quick;         // do a small part of the work, for larger error bars
    size_t count;
    bp_reading readings[BP_MAX_READINGS];
    uint64_t warned_steps[BP_WARNING_BITS]; // as in bp_substep_report, over all its worlds
} bp_experiment;

// Each adds its readings. Errors: those of building and stepping a world.
typedef bp_status bp_method(bp_experiment *experiment);

bp_method bp_experiments_pressure;      // Z and the collision rate, once the lattice has melted
bp_method bp_experiments_energy;        // the greatest drift in 40,000 steps
bp_method bp_experiments_momentum;      // its change, over the sum of the balls' typical momenta
bp_method bp_experiments_maxwell;       // the distribution of the speeds after they have had time to relax
bp_method bp_experiments_equipartition; // the two masses' temperatures, after `parameter` collisions a ball
bp_method bp_experiments_cooling;       // the energy left under the restitution `parameter`
bp_method bp_experiments_pi;            // the collisions of a wall, a ball, and one 100^parameter times as heavy

#endif
