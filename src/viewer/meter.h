// A meter measures one world for the viewer's panels (the HUD), with the help of analysis/. Its results are a
// `readout`.
//
// The caller divides time into intervals: in the viewer, each lasts about a quarter of a second. Rates and pressures
// are averages over the last closed interval. Most values that cost a pass over the balls are also updated only once in
// each interval, which keeps them on screen long enough to be read. Each interval adds one entry to the plots.
#ifndef BP_VIEWER_METER_H
#define BP_VIEWER_METER_H

#include "analysis/sample.h"
#include "analysis/subvolume.h"
#include "render/snapshot.h"

enum {
    BP_METER_SAMPLE = 20000, // balls: enough for a smooth histogram, and few enough to sample for every frame
    BP_PLOT_LENGTH = 160,    // entries that the plots keep
    BP_PLOTTED_TYPES = 4,    // types of ball whose counts can be plotted
    BP_HISTOGRAM_BINS = 38
};

// The quantities that can be plotted over time. A region is a rectangle of the box that is measured by itself.
typedef enum bp_metric {
    BP_METRIC_ENERGY,
    BP_METRIC_KINETIC_ENERGY,
    BP_METRIC_POTENTIAL_ENERGY,
    BP_METRIC_MOMENTUM_X, // momentum is measured only for BP_WORLD_FEW_BALLS
    BP_METRIC_MOMENTUM_Y,
    BP_METRIC_TEMPERATURE,
    BP_METRIC_PRESSURE,
    // Add a region's index to these three.
    BP_METRIC_REGION_BALLS,
    BP_METRIC_REGION_TEMPERATURE = BP_METRIC_REGION_BALLS + BP_MAX_REGIONS,
    BP_METRIC_REGION_PRESSURE = BP_METRIC_REGION_TEMPERATURE + BP_MAX_REGIONS,
    // The count of one type of ball in the last region. Add the type's index in bp_readout.plotted_types.
    BP_METRIC_TYPE_BALLS = BP_METRIC_REGION_PRESSURE + BP_MAX_REGIONS,
    BP_METRIC_COUNT = BP_METRIC_TYPE_BALLS + BP_PLOTTED_TYPES
} bp_metric;

// The kind of a world decides which of its measurements the HUD shows.
typedef enum bp_world_kind {
    BP_WORLD_GAS,
    BP_WORLD_FEW_BALLS, // too few for a temperature to mean much
    BP_WORLD_GRAINS     // inelastic balls under gravity
} bp_world_kind;

// The metrics at the ends of the latest intervals, oldest first.
typedef struct bp_plot_history {
    size_t count;
    struct {
        double time;
        float values[BP_METRIC_COUNT];
    } entries[BP_PLOT_LENGTH];
} bp_plot_history;

// The fraction of the sampled balls in each bin of speed, and the fraction that Maxwell's distribution predicts.
typedef struct bp_histogram {
    double max_speed; // the speed at which the last bin ends; 0 if nothing has moved yet
    bool has_curve;   // whether `expected` is filled in
    double fractions[BP_HISTOGRAM_BINS], expected[BP_HISTOGRAM_BINS];
} bp_histogram;

// A value that is not known yet is NaN.
typedef struct bp_readout {
    bp_world_kind kind;
    bp_mode mode;
    bp_separation separation;
    double restitution, wall_restitution, gravity; // `gravity` is a magnitude
    bool conservative;                             // the settings and the walls should conserve energy
    bool without_giants; // the world has balls far heavier than is typical, which the temperature leaves out
    double time, smallest_radius;
    bp_histogram speeds;
    double maxwell_distance;     // how far the speeds are from Maxwell's distribution; see analysis/distributions.h
    uint64_t collisions;         // since the meter was started
    double now[BP_METRIC_COUNT]; // the latest value of each metric
    bp_plot_history history;

    bp_subvolume regions[BP_MAX_REGIONS];
    size_t plotted_type_count;
    uint32_t plotted_types[BP_PLOTTED_TYPES];

    double step_seconds, substeps; // means for one step
    double steps_per_second, collisions_per_second;
    double energy_drift; // the relative change in energy since the start or the last edit
} bp_readout;

typedef struct bp_meter {
    bp_readout readout;
    bool measures_maxwell_distance;
    double max_mass;             // the temperature leaves out heavier balls; 0 before the first bp_meter_read
    double speed_axis;           // where the histogram ends; the caller sets it to 0 to fit the axis again
    double energy, energy_scale; // energy_drift is (the present energy - energy) / energy_scale
    bool edited;                 // the caller sets this after an edit, so that added energy is not taken for drift
    bool stale;                  // the next read must measure the temperature and the regions again
    bool entry_due;              // the next read must add an entry to the plots
    uint64_t first_collisions;   // the world's total when the meter was started

    // The last closed interval.
    bp_pressure_integral pressure_integral;
    double last_duration;              // in simulated time
    bp_subvolume_virials last_virials; // the collisions' contributions to each region's pressure

    // The open interval.
    double busy_seconds; // spent in steps
    bp_sample baseline;  // the world's totals when the interval opened
    bool at_baseline;    // the balls have not changed since then, so the baseline's census can be reused
    bp_subvolume_virials virials;
} bp_meter;

// Returns a new meter for a world, with its first interval open.
bp_meter bp_meter_start(const bp_world *world, bool measures_maxwell_distance);

// Takes one step of the world, and times it. Errors: those of bp_world_step.
bp_status bp_meter_step(bp_meter *meter, bp_world *world, const bp_hints *hints);

// Closes the open interval, which lasted `seconds` of real time, and opens the next.
void bp_meter_close_interval(bp_meter *meter, const bp_world *world, double seconds);

// Tells the meter that its world has jumped to another time. The plots lose their entries from that time on.
void bp_meter_jump(bp_meter *meter, const bp_world *world, double time);

// Clears what was measured of the regions. Call it when a region has been added or removed.
void bp_meter_forget_regions(bp_meter *meter);

// Updates the readout. The snapshot must hold a sample of the world as it is now, at `time`. Errors: MEMORY, and those
// of a device.
bp_status bp_meter_read(bp_meter *meter, bp_world *world, double time, const bp_snapshot *snapshot,
                        const bp_hints *hints);

#endif
