#include "viewer/meter.h"

#include "analysis/energy.h"
#include "analysis/speeds.h"
#include "engine/inspect.h"

#include <math.h>
#include <string.h>

#define GIANT_MASS 1000 // times the typical

enum {
    FEW_BALLS = 20,         // a game of billiards is still a few
    REGION_SAMPLE = 200000, // regions are counted exactly in a world of up to this many balls
    LISTED_BALLS = 30000    // collisions are listed in every step for up to this many balls, and more seldom for more
};

static bp_census take_census(const bp_meter *meter, const bp_world *world)
{
    return bp_census_take_lighter(world, BP_METER_SAMPLE, meter->heaviest > 0 ? meter->heaviest : INFINITY);
}

static void take_energy(bp_meter *meter, const bp_world *world)
{
    double *now = meter->readout.now;
    double kinetic = now[BP_GAUGE_KINETIC_ENERGY] = bp_world_measure(world, BP_QUANTITY_KINETIC_ENERGY);
    double potential = now[BP_GAUGE_POTENTIAL_ENERGY] = bp_world_measure(world, BP_QUANTITY_POTENTIAL_ENERGY);
    if (meter->edited) {
        meter->energy = kinetic + potential;
        meter->energy_scale = kinetic + fabs(potential);
        meter->edited = false;
    }
    now[BP_GAUGE_ENERGY] = kinetic + potential;
    meter->readout.energy_drift = (kinetic + potential - meter->energy) / meter->energy_scale;
    meter->stale = true;
    meter->at_opening = false;
}

static void open_interval(bp_meter *meter, const bp_world *world)
{
    take_energy(meter, world);
    meter->busy_seconds = 0;
    meter->opening = bp_mark_with_census(world, take_census(meter, world));
    meter->at_opening = true;
    meter->virials = (bp_subvolume_virials){0};
}

bp_meter bp_meter_start(const bp_world *world)
{
    bp_meter meter = {.readout = {.step_seconds = NAN,
                                  .substeps = NAN,
                                  .steps_per_second = NAN,
                                  .collisions_per_second = NAN,
                                  .maxwell_distance = NAN},
                      .edited = true,
                      .entry_due = true};
    open_interval(&meter, world);
    meter.first_collisions = meter.opening.collisions;
    return meter;
}

bp_status bp_meter_step(bp_meter *meter, bp_world *world, const bp_hints *hints)
{
    if (meter->edited)
        take_energy(meter, world);
    uint64_t steps = bp_world_total(world, BP_TOTAL_STEPS) - meter->opening.steps;
    bool listed = hints->region_count > 0 && steps % (1 + bp_world_count(world) / LISTED_BALLS) == 0;
    double start = bp_platform_seconds();
    bp_status status = listed ? bp_subvolume_step(world, hints->regions, hints->region_count, &meter->virials)
                              : bp_world_step(world, 1);
    meter->at_opening = false;
    meter->busy_seconds += bp_platform_seconds() - start;
    return status;
}

void bp_meter_close_interval(bp_meter *meter, const bp_world *world, double seconds)
{
    bp_mark first = meter->opening;
    double busy_seconds = meter->busy_seconds;
    bp_subvolume_virials virials = meter->virials;
    open_interval(meter, world);
    const bp_mark *last = &meter->opening;
    if (last->steps <= first.steps)
        return;
    double steps = (double)(last->steps - first.steps);
    bp_readout *readout = &meter->readout;
    readout->step_seconds = busy_seconds / steps;
    readout->substeps = (double)(last->substeps - first.substeps) / steps;
    readout->steps_per_second = steps / seconds;
    readout->collisions_per_second = (double)(last->collisions - first.collisions) / seconds;
    meter->push = bp_mark_push(&first, last);
    meter->push_time = last->time - first.time;
    meter->last_virials = virials;
    meter->entry_due = true;
}

void bp_meter_jump(bp_meter *meter, const bp_world *world, double time)
{
    bp_plot_history *past = &meter->readout.past;
    while (past->count > 0 && past->entries[past->count - 1].time >= time)
        past->count--;
    open_interval(meter, world);
    meter->entry_due = true;
}

void bp_meter_forget_regions(bp_meter *meter)
{
    bp_readout *readout = &meter->readout;
    for (size_t entry = 0; entry < readout->past.count; entry++)
        for (int gauge = BP_GAUGE_REGION_BALLS; gauge < BP_GAUGE_COUNT; gauge++)
            readout->past.entries[entry].values[gauge] = NAN;
    readout->plotted_type_count = 0;
    meter->virials = meter->last_virials = (bp_subvolume_virials){0};
    meter->stale = true;
}

static void add_entry(bp_readout *readout)
{
    bp_plot_history *past = &readout->past;
    if (past->count == BP_PLOT_LENGTH)
        memmove(past->entries, past->entries + 1, --past->count * sizeof *past->entries);
    past->entries[past->count].time = readout->time;
    for (int gauge = 0; gauge < BP_GAUGE_COUNT; gauge++)
        past->entries[past->count].values[gauge] = (float)readout->now[gauge];
    past->count++;
}

// Obstacles may keep the balls to a part of the box, as a piston does. The rectangle round them then stands for it.
static double area_of(const bp_census *census, const bp_snapshot *snapshot)
{
    bp_point low = snapshot->population.low, high = snapshot->population.high;
    if (!census->obstructed)
        return snapshot->width * snapshot->height;
    return fmin(high.x - low.x, snapshot->width) * fmin(high.y - low.y, snapshot->height);
}

// A type keeps its line on the plot once it has been seen in any region.
static void count_plotted_types(bp_readout *readout, size_t region_count)
{
    for (size_t index = 0; index < BP_PLOTTED_TYPES; index++)
        readout->now[BP_GAUGE_TYPE_BALLS + index] = region_count > 0 ? 0 : NAN;
    for (size_t region = 0; region < region_count; region++)
        for (size_t entry = 0; entry < readout->regions[region].type_count; entry++) {
            struct bp_type_count counted = readout->regions[region].types[entry];
            size_t index = 0;
            while (index < readout->plotted_type_count && readout->plotted_types[index] != counted.type)
                index++;
            if (index == BP_PLOTTED_TYPES)
                continue;
            readout->plotted_type_count += index == readout->plotted_type_count;
            readout->plotted_types[index] = counted.type;
            if (region == region_count - 1)
                readout->now[BP_GAUGE_TYPE_BALLS + index] = (double)counted.balls;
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
        readout->now[BP_GAUGE_REGION_BALLS + index] = (double)region->balls;
        readout->now[BP_GAUGE_REGION_TEMPERATURE + index] = region->temperature;
        readout->now[BP_GAUGE_REGION_PRESSURE + index] = bp_subvolume_pressure(region, &meter->last_virials, index);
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

static void read_census(bp_meter *meter, const bp_world *world, const bp_snapshot *snapshot)
{
    bp_readout *readout = &meter->readout;
    bool few = readout->kind == BP_WORLD_FEW_BALLS, first = meter->heaviest == 0;
    readout->without_giants = !few && snapshot->population.heaviest > GIANT_MASS * snapshot->population.mass;
    double heaviest = readout->without_giants ? GIANT_MASS * snapshot->population.mass : INFINITY;
    bool is_counted = meter->at_opening && heaviest == meter->heaviest;
    meter->heaviest = heaviest;
    bp_census census = is_counted ? meter->opening.census : take_census(meter, world);
    if (first)
        meter->opening.census = census;
    readout->now[BP_GAUGE_TEMPERATURE] = census.temperature;
    readout->now[BP_GAUGE_PRESSURE] = bp_mark_pressure(meter->push, meter->push_time, area_of(&census, snapshot));
    readout->now[BP_GAUGE_MOMENTUM_X] = few ? bp_world_measure(world, BP_QUANTITY_MOMENTUM_X) : NAN;
    readout->now[BP_GAUGE_MOMENTUM_Y] = few ? bp_world_measure(world, BP_QUANTITY_MOMENTUM_Y) : NAN;
    if (meter->wants_maxwell_distance)
        readout->maxwell_distance = bp_speeds_measure(world, &census).maxwell_distance;
}

bp_status bp_meter_read(bp_meter *meter, bp_world *world, double time, const bp_snapshot *snapshot,
                        const bp_hints *hints)
{
    bp_readout *readout = &meter->readout;
    read_settings(readout, world);
    if (meter->edited || readout->kind == BP_WORLD_FEW_BALLS)
        take_energy(meter, world);
    readout->time = time;
    readout->smallest_radius = bp_inspect_substeps(world).smallest_radius;
    readout->collisions = bp_world_total(world, BP_TOTAL_COLLISIONS) - meter->first_collisions;
    bp_status status = BP_OK;
    if (meter->stale) {
        read_census(meter, world, snapshot);
        status = read_regions(meter, world, hints);
    }

    // Maxwell's curve is that of a gas which keeps its energy.
    bool has_curve = readout->kind == BP_WORLD_GAS && readout->restitution == 1;
    meter->speed_axis = bp_histogram_axis(meter->speed_axis, &snapshot->population);
    readout->speeds =
        bp_histogram_make(&snapshot->sample, meter->speed_axis, has_curve ? readout->now[BP_GAUGE_TEMPERATURE] : NAN);
    if (meter->entry_due)
        add_entry(readout);
    meter->entry_due = meter->stale = false;
    return status;
}
