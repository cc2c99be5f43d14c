// The figures that the HUD shows of one world. Those that are rates, or cost a pass over every ball, change only when
// an interval is closed, which also keeps them still for long enough to be read.
#ifndef BP_VIEWER_METER_H
#define BP_VIEWER_METER_H

#include "analysis/speeds.h"

#include <stdbool.h>

// What is not known yet is NaN.
typedef struct bp_readout {
    bp_mode mode;
    bp_separation separation;
    double restitution, gravity; // the size of gravity
    bool conservative;           // whether the rules should keep the energy as it is
    double time, smallest_radius;
    double temperature, thermal_speed; // kT, and the root of that over the mean mass
    bp_speeds speeds;
    uint64_t collisions;

    double step_seconds, substeps, collisions_per_second; // over the last interval
    double energy_drift; // a share of the energy at the start, or when the world was last edited
} bp_readout;

typedef struct bp_meter {
    bp_readout readout;
    double energy, energy_scale; // that drift is measured from
    bool edited;                 // set it after an edit, so that the energy which that added is not taken for drift
    uint64_t first_collisions;
    double busy_seconds; // this and the rest are of the open interval
    uint64_t steps, substeps, collisions;
} bp_meter;

bp_meter bp_meter_start(const bp_world *world);

// Takes one step, and times it. Errors: those of bp_world_step.
bp_status bp_meter_step(bp_meter *meter, bp_world *world);

// Ends an interval that lasted this long on the clock.
void bp_meter_close_interval(bp_meter *meter, const bp_world *world, double seconds);

bp_readout bp_meter_read(bp_meter *meter, const bp_world *world);

#endif
