// The figures that the HUD shows of one world. Those that are rates, or cost a pass over every ball, change only when
// an interval is closed, which also keeps them still for long enough to be read.
#ifndef BP_VIEWER_METER_H
#define BP_VIEWER_METER_H

#include "render/snapshot.h"
#include "viewer/histogram.h"

typedef enum bp_gauge { BP_GAUGE_ENERGY, BP_GAUGE_TEMPERATURE, BP_GAUGE_PRESSURE, BP_GAUGE_COUNT } bp_gauge;

enum { BP_CHRONICLE_LENGTH = 160 };

// The figures at the ends of the latest intervals, oldest first.
typedef struct bp_chronicle {
    size_t count;
    struct {
        double time, values[BP_GAUGE_COUNT];
    } entries[BP_CHRONICLE_LENGTH];
} bp_chronicle;

// What is not known yet is NaN.
typedef struct bp_readout {
    bp_mode mode;
    bp_separation separation;
    double restitution, gravity; // the size of gravity
    bool conservative;           // whether the rules should keep the energy as it is
    double time, smallest_radius;
    bp_histogram speeds;
    uint64_t collisions;
    double now[BP_GAUGE_COUNT]; // the pressure is the virial's, over the last interval
    bp_chronicle past;

    double step_seconds, substeps, steps_per_second, collisions_per_second; // over the last interval
    double energy_drift; // a share of the energy at the start, or when the world was last edited
} bp_readout;

typedef struct bp_meter {
    bp_readout readout;
    double energy, energy_scale; // that drift is measured from
    bool edited;                 // set it after an edit, so that the energy which that added is not taken for drift
    bool entry_due;              // in the chronicle
    double virial_rate;          // over the last interval
    uint64_t first_collisions;
    double busy_seconds; // this and the rest are of the open interval
    double time, virial;
    uint64_t steps, substeps, collisions;
} bp_meter;

bp_meter bp_meter_start(const bp_world *world);

// Takes one step, and times it. Errors: those of bp_world_step.
bp_status bp_meter_step(bp_meter *meter, bp_world *world);

// Ends an interval that lasted this long on the clock.
void bp_meter_close_interval(bp_meter *meter, const bp_world *world, double seconds);

// The snapshot has a sample of the world as it is now.
const bp_readout *bp_meter_read(bp_meter *meter, const bp_world *world, const bp_snapshot *snapshot);

#endif
