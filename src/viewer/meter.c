// Measures a world for the HUD: energies, temperature, pressure, rates, the regions and the histogram of speeds.
// meter.h explains the intervals. A census (analysis/census.h) is a pass over the balls that gives their temperature.
#include "viewer/meter.h"

#include "analysis/distributions.h"
#include "analysis/energy.h"
#include "analysis/theory.h"
#include "engine/inspect.h"

#include <math.h>
#include <string.h>

#define GIANT_MASS 1000 // a ball of over this many times the typical mass is left out of the temperature

// The histogram's axis at first ends at FIRST_AXIS times the RMS speed. It doubles whenever it is shorter than MIN_AXIS
// times the present RMS speed, at which point a tenth of the balls in equilibrium would be off its end. The balls must
// get 6 times as hot before it first doubles.
#define FIRST_AXIS 3.7
#define MIN_AXIS 1.5

enum {
    FEW_BALLS = 20,         // the most balls in a BP_WORLD_FEW_BALLS, which is enough for a game of billiards
    REGION_SAMPLE = 200000, // regions are counted exactly up to this many balls, and from a sample above that
    RECORDED_BALLS = 30000, // for the regions' pressures, one step in (1 + balls / this) records its collisions
    CURVE_MASSES = 512      // Maxwell's curve for a mixture is averaged over at most this many of the sample's masses
};

// ---- Intervals ------------------------------------------------------------------------------------------------------

static bp_census take_census(const bp_meter *meter, const bp_world *world)
{
    return bp_census_take_up_to_mass(world, BP_METER_SAMPLE, meter->max_mass > 0 ? meter->max_mass : INFINITY);
}

static void measure_energy(bp_meter *meter, const bp_world *world)
{
    double *now = meter->readout.now;
    double kinetic = now[BP_METRIC_KINETIC_ENERGY] = bp_world_measure(world, BP_QUANTITY_KINETIC_ENERGY);
    double potential = now[BP_METRIC_POTENTIAL_ENERGY] = bp_world_measure(world, BP_QUANTITY_POTENTIAL_ENERGY);
    if (meter->edited) {
        meter->energy = kinetic + potential;
        meter->energy_scale = kinetic + fabs(potential);
        meter->edited = false;
    }
    now[BP_METRIC_ENERGY] = kinetic + potential;
    meter->readout.energy_drift = (kinetic + potential - meter->energy) / meter->energy_scale;
    meter->stale = true;
    meter->at_baseline = false;
}

static void open_interval(bp_meter *meter, const bp_world *world)
{
    measure_energy(meter, world);
    meter->busy_seconds = 0;
    meter->baseline = bp_sample_with_census(world, take_census(meter, world));
    meter->at_baseline = true;
    meter->virials = (bp_subvolume_virials){0};
}

bp_meter bp_meter_start(const bp_world *world, bool measures_maxwell_distance)
{
    bp_meter meter = {.readout = {.step_seconds = NAN,
                                  .substeps = NAN,
                                  .steps_per_second = NAN,
                                  .collisions_per_second = NAN,
                                  .maxwell_distance = NAN},
                      .measures_maxwell_distance = measures_maxwell_distance,
                      .edited = true,
                      .entry_due = true};
    open_interval(&meter, world);
    meter.first_collisions = meter.baseline.collisions;
    return meter;
}

bp_status bp_meter_step(bp_meter *meter, bp_world *world, const bp_hints *hints)
{
    if (meter->edited)
        measure_energy(meter, world);
    uint64_t steps = bp_world_total(world, BP_TOTAL_STEPS) - meter->baseline.steps;
    bool records = hints->region_count > 0 && steps % (1 + bp_world_count(world) / RECORDED_BALLS) == 0;
    double start = bp_platform_seconds();
    bp_status status = records ? bp_subvolume_step(world, hints->regions, hints->region_count, &meter->virials)
                               : bp_world_step(world, 1);
    meter->at_baseline = false;
    meter->busy_seconds += bp_platform_seconds() - start;
    return status;
}

void bp_meter_close_interval(bp_meter *meter, const bp_world *world, double seconds)
{
    bp_sample opening = meter->baseline;
    double busy_seconds = meter->busy_seconds;
    bp_subvolume_virials virials = meter->virials;
    open_interval(meter, world);
    const bp_sample *closing = &meter->baseline;
    if (closing->steps <= opening.steps)
        return;
    double steps = (double)(closing->steps - opening.steps);
    bp_readout *readout = &meter->readout;
    readout->step_seconds = busy_seconds / steps;
    readout->substeps = (double)(closing->substeps - opening.substeps) / steps;
    readout->steps_per_second = steps / seconds;
    readout->collisions_per_second = (double)(closing->collisions - opening.collisions) / seconds;
    meter->pressure_integral = bp_sample_integrate(&opening, closing);
    meter->last_duration = closing->time - opening.time;
    meter->last_virials = virials;
    meter->entry_due = true;
}

void bp_meter_jump(bp_meter *meter, const bp_world *world, double time)
{
    bp_plot_history *history = &meter->readout.history;
    while (history->count > 0 && history->entries[history->count - 1].time >= time)
        history->count--;
    open_interval(meter, world);
    meter->entry_due = true;
}

void bp_meter_forget_regions(bp_meter *meter)
{
    bp_readout *readout = &meter->readout;
    for (size_t entry = 0; entry < readout->history.count; entry++)
        for (int metric = BP_METRIC_REGION_BALLS; metric < BP_METRIC_COUNT; metric++)
            readout->history.entries[entry].values[metric] = NAN;
    readout->plotted_type_count = 0;
    meter->virials = meter->last_virials = (bp_subvolume_virials){0};
    meter->stale = true;
}

// ---- The histogram of speeds ----------------------------------------------------------------------------------------

// Returns where the axis should end, given where it has ended so far (0 at first). The axis stays fixed until the
// speeds outgrow it, so that heating and cooling can be seen.
static double fit_speed_axis(double axis, const bp_ball_stats *stats)
{
    if (axis == 0) {
        axis = fmax(FIRST_AXIS * stats->rms_speed, 1.2 * stats->falling_speed);
        return axis > 0 ? bp_colour_round_up(axis, 2) : 0;
    }
    while (axis < MIN_AXIS * stats->rms_speed)
        axis *= 2;
    return axis;
}

// Bins the speeds of a sample, and adds Maxwell's curve if `temperature` is above 0.
static bp_histogram make_histogram(const bp_ball_list *sample, double max_speed, double temperature)
{
    bp_histogram histogram = {.max_speed = max_speed, .has_curve = temperature > 0 && max_speed > 0};
    double width = max_speed / BP_HISTOGRAM_BINS;
    bool one_mass = true;
    for (size_t index = 0; index < sample->count && width > 0; index++) {
        const bp_body *body = &sample->items[index].body;
        double x = body->velocity[0], y = body->velocity[1], bin = sqrt(x * x + y * y) / width;
        if (bin < BP_HISTOGRAM_BINS)
            histogram.fractions[(int)bin] += 1 / (double)sample->count;
        one_mass &= body->mass == sample->items[0].body.mass;
    }
    // The curve is the mean of the curves for evenly spaced balls of the sample, or for just one if all have one mass.
    size_t masses = one_mass && sample->count > 0 ? 1 : sample->count < CURVE_MASSES ? sample->count : CURVE_MASSES;
    for (size_t pick = 0; pick < masses && histogram.has_curve; pick++) {
        double reduced_width = width * sqrt(sample->items[pick * sample->count / masses].body.mass / temperature);
        double below = 0;
        for (int bin = 0; bin < BP_HISTOGRAM_BINS; bin++) {
            double fraction = bp_theory_maxwell_cdf((bin + 1) * reduced_width);
            histogram.expected[bin] += (fraction - below) / (double)masses;
            below = fraction;
        }
    }
    return histogram;
}

// ---- The readout ----------------------------------------------------------------------------------------------------

static void add_plot_entry(bp_readout *readout)
{
    bp_plot_history *history = &readout->history;
    if (history->count == BP_PLOT_LENGTH)
        memmove(history->entries, history->entries + 1, --history->count * sizeof *history->entries);
    history->entries[history->count].time = readout->time;
    for (int metric = 0; metric < BP_METRIC_COUNT; metric++)
        history->entries[history->count].values[metric] = (float)readout->now[metric];
    history->count++;
}

// Returns the area that the balls occupy, for computing the pressure. Obstacles may confine the balls to a part of the
// box, as a piston does, so among obstacles this is the area of the balls' bounding rectangle.
static double gas_area(const bp_census *census, const bp_snapshot *snapshot)
{
    bp_point low = snapshot->stats.low, high = snapshot->stats.high;
    if (!census->has_obstacles)
        return snapshot->width * snapshot->height;
    return fmin(high.x - low.x, snapshot->width) * fmin(high.y - low.y, snapshot->height);
}

// Counts each type of ball in the last region. A type keeps its line on the plot once it has been seen in any region.
static void count_plotted_types(bp_readout *readout, size_t region_count)
{
    for (size_t index = 0; index < BP_PLOTTED_TYPES; index++)
        readout->now[BP_METRIC_TYPE_BALLS + index] = region_count > 0 ? 0 : NAN;
    for (size_t region = 0; region < region_count; region++)
        for (size_t entry = 0; entry < readout->regions[region].type_count; entry++) {
            struct bp_type_count counted = readout->regions[region].types[entry];
            size_t index = 0;
            while (index < readout->plotted_type_count && readout->plotted_types[index] != counted.type)
                index++;
            if (index == BP_PLOTTED_TYPES)
                continue;
            // A type that was not found is appended to the list.
            readout->plotted_type_count += index == readout->plotted_type_count;
            readout->plotted_types[index] = counted.type;
            if (region == region_count - 1)
                readout->now[BP_METRIC_TYPE_BALLS + index] = (double)counted.balls;
        }
}

static bp_status read_regions(bp_meter *meter, bp_world *world, const bp_hints *hints)
{
    bp_readout *readout = &meter->readout;
    for (size_t index = 0; index < hints->region_count; index++) {
        bp_subvolume *region = &readout->regions[index];
        bp_status status = bp_subvolume_measure(world, hints->regions[index], REGION_SAMPLE, region);
        if (status != BP_OK)
            return status;
        readout->now[BP_METRIC_REGION_BALLS + index] = (double)region->balls;
        readout->now[BP_METRIC_REGION_TEMPERATURE + index] = region->temperature;
        readout->now[BP_METRIC_REGION_PRESSURE + index] = bp_subvolume_pressure(region, &meter->last_virials, index);
    }
    count_plotted_types(readout, hints->region_count);
    return BP_OK;
}

static void read_settings(bp_readout *readout, const bp_world *world)
{
    double gravity_x, gravity_y;
    bp_world_get_gravity(world, &gravity_x, &gravity_y);
    readout->gravity = hypot(gravity_x, gravity_y);
    readout->mode = bp_world_get_mode(world);
    readout->separation = bp_world_get_separation(world);
    readout->restitution = bp_world_get_restitution(world);
    readout->wall_restitution = bp_world_get_wall_restitution(world);
    readout->conservative = bp_energy_is_conserved(world);
    readout->kind = bp_world_count(world) <= FEW_BALLS                 ? BP_WORLD_FEW_BALLS
                    : readout->restitution < 1 && readout->gravity > 0 ? BP_WORLD_GRAINS
                                                                       : BP_WORLD_GAS;
}

// Updates the temperature, the pressure, the momentum and the distance from Maxwell's distribution.
static void read_census(bp_meter *meter, const bp_world *world, const bp_snapshot *snapshot)
{
    bp_readout *readout = &meter->readout;
    bool few = readout->kind == BP_WORLD_FEW_BALLS, is_first_read = meter->max_mass == 0;
    readout->without_giants = !few && snapshot->stats.heaviest > GIANT_MASS * snapshot->stats.typical_mass;
    double max_mass = readout->without_giants ? GIANT_MASS * snapshot->stats.typical_mass : INFINITY;
    bool reusable = meter->at_baseline && max_mass == meter->max_mass;
    meter->max_mass = max_mass;
    bp_census census = reusable ? meter->baseline.census : take_census(meter, world);
    if (is_first_read) // the baseline's census was taken before max_mass was known
        meter->baseline.census = census;
    readout->now[BP_METRIC_TEMPERATURE] = census.temperature;
    readout->now[BP_METRIC_PRESSURE] =
        bp_sample_pressure(meter->pressure_integral, meter->last_duration, gas_area(&census, snapshot));
    readout->now[BP_METRIC_MOMENTUM_X] = few ? bp_world_measure(world, BP_QUANTITY_MOMENTUM_X) : NAN;
    readout->now[BP_METRIC_MOMENTUM_Y] = few ? bp_world_measure(world, BP_QUANTITY_MOMENTUM_Y) : NAN;
    if (meter->measures_maxwell_distance)
        readout->maxwell_distance = bp_distributions_measure_speeds(world, &census).maxwell_distance;
}

bp_status bp_meter_read(bp_meter *meter, bp_world *world, double time, const bp_snapshot *snapshot,
                        const bp_hints *hints)
{
    bp_readout *readout = &meter->readout;
    read_settings(readout, world);
    if (meter->edited || readout->kind == BP_WORLD_FEW_BALLS)
        measure_energy(meter, world);
    readout->time = time;
    readout->smallest_radius = bp_inspect_substeps(world).smallest_radius;
    readout->collisions = bp_world_total(world, BP_TOTAL_COLLISIONS) - meter->first_collisions;
    bp_status status = BP_OK;
    if (meter->stale) {
        read_census(meter, world, snapshot);
        status = read_regions(meter, world, hints);
    }

    // Maxwell's curve is shown only for many balls that lose no energy in collisions.
    bool has_curve = readout->kind == BP_WORLD_GAS && readout->restitution == 1;
    meter->speed_axis = fit_speed_axis(meter->speed_axis, &snapshot->stats);
    readout->speeds =
        make_histogram(&snapshot->sample, meter->speed_axis, has_curve ? readout->now[BP_METRIC_TEMPERATURE] : NAN);
    if (meter->entry_due)
        add_plot_entry(readout);
    meter->entry_due = meter->stale = false;
    return status;
}
