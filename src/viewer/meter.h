// The figures that the HUD shows of one world, as analysis/ measures them. Those that are rates, or cost a pass over
// every ball, change only when an interval is closed, which also keeps them still for long enough to be read.
#ifndef BP_VIEWER_METER_H
#define BP_VIEWER_METER_H

#include "analysis/mark.h"
#include "analysis/subvolume.h"
#include "render/snapshot.h"
#include "viewer/histogram.h"

enum {
    BP_METER_SAMPLE = 20000, // balls: enough for a smooth histogram, and quick enough to take for every frame
    BP_PLOT_LENGTH = 160,
    BP_PLOTTED_TYPES = 4
};

// What can be plotted over time. Each of the last four is the first of several.
typedef enum bp_gauge {
    BP_GAUGE_ENERGY,
    BP_GAUGE_KINETIC_ENERGY,
    BP_GAUGE_POTENTIAL_ENERGY,
    BP_GAUGE_MOMENTUM_X, // these two only among a few balls
    BP_GAUGE_MOMENTUM_Y,
    BP_GAUGE_TEMPERATURE,
    BP_GAUGE_PRESSURE,
    BP_GAUGE_REGION_BALLS,
    BP_GAUGE_REGION_TEMPERATURE = BP_GAUGE_REGION_BALLS + BP_MAX_REGIONS,
    BP_GAUGE_REGION_PRESSURE = BP_GAUGE_REGION_TEMPERATURE + BP_MAX_REGIONS,
    BP_GAUGE_TYPE_BALLS = BP_GAUGE_REGION_PRESSURE + BP_MAX_REGIONS, // in the last region, by plotted_types
    BP_GAUGE_COUNT = BP_GAUGE_TYPE_BALLS + BP_PLOTTED_TYPES
} bp_gauge;

// Which figures suit a world.
typedef enum bp_world_kind {
    BP_WORLD_GAS,
    BP_WORLD_FEW_BALLS, // too few for a temperature to mean much
    BP_WORLD_GRAINS     // balls that lose energy, under gravity
} bp_world_kind;

// The figures at the ends of the latest intervals, oldest first.
typedef struct bp_plot_history {
    size_t count;
    struct {
        double time;
        float values[BP_GAUGE_COUNT];
    } entries[BP_PLOT_LENGTH];
} bp_plot_history;

// What is not known yet is NaN.
typedef struct bp_readout {
    bp_world_kind kind;
    bp_mode mode;
    bp_separation separation;
    double restitution, wall_restitution, gravity; // the size of gravity
    bool conservative;                             // whether the rules should keep the energy as it is
    bool without_giants; // the temperature leaves out balls so heavy that they would be all that counted
    double time, smallest_radius;
    bp_histogram speeds;
    double maxwell_distance; // only if the meter was asked for it
    uint64_t collisions;
    double now[BP_GAUGE_COUNT]; // pressures are over the last interval
    bp_plot_history past;

    bp_subvolume regions[BP_MAX_REGIONS];
    size_t plotted_type_count;
    uint32_t plotted_types[BP_PLOTTED_TYPES];

    double step_seconds, substeps, steps_per_second, collisions_per_second; // over the last interval
    double energy_drift; // a share of the energy at the start, or when the world was last edited
} bp_readout;

typedef struct bp_meter {
    bp_readout readout;
    bool wants_maxwell_distance;
    double heaviest;             // mass that the temperature counts; 0 until the first reading
    double speed_axis;           // where the histogram ends; set it to 0 to fit it anew
    double energy, energy_scale; // that drift is measured from
    bool edited;                 // set it after an edit, so that the energy which that added is not taken for drift
    bool stale;                  // the balls have changed since the last reading's census
    bool entry_due;              // in the plot history
    uint64_t first_collisions;

    bp_push push; // these three are of the last interval
    double push_time;
    bp_subvolume_virials last_virials;

    double busy_seconds; // this and the rest are of the open interval
    bp_mark opening;
    bool at_opening; // the balls are still as that mark's census found them
    bp_subvolume_virials virials;
} bp_meter;

bp_meter bp_meter_start(const bp_world *world);

// Takes one step, and times it. Errors: those of bp_world_step.
bp_status bp_meter_step(bp_meter *meter, bp_world *world, const bp_hints *hints);

// Ends an interval that lasted this long on the clock.
void bp_meter_close_interval(bp_meter *meter, const bp_world *world, double seconds);

// Call it when the world has been replaced by itself at another time. The plots lose what comes after that time.
void bp_meter_jump(bp_meter *meter, const bp_world *world, double time);

// Call it when a region has been added or removed.
void bp_meter_forget_regions(bp_meter *meter);

// Brings the readout up to date. The snapshot has a sample of the world as it is at `time`. Errors: MEMORY, and those
// of a device.
bp_status bp_meter_read(bp_meter *meter, bp_world *world, double time, const bp_snapshot *snapshot,
                        const bp_hints *hints);

#endif
