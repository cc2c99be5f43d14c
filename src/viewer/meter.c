#include "viewer/meter.h"

#include "analysis/energy.h"

#include <math.h>
#include <string.h>

static void take_energy(bp_meter *meter, const bp_world *world)
{
    double kinetic = bp_world_measure(world, BP_QUANTITY_KINETIC_ENERGY);
    double potential = bp_world_measure(world, BP_QUANTITY_POTENTIAL_ENERGY);
    if (meter->edited) {
        meter->energy = kinetic + potential;
        meter->energy_scale = kinetic + fabs(potential);
        meter->edited = false;
    }
    meter->readout.now[BP_GAUGE_ENERGY] = kinetic + potential;
    meter->readout.energy_drift = (kinetic + potential - meter->energy) / meter->energy_scale;
}

static void open_interval(bp_meter *meter, const bp_world *world)
{
    take_energy(meter, world);
    meter->busy_seconds = 0;
    meter->time = bp_world_measure(world, BP_QUANTITY_TIME);
    meter->virial = bp_world_measure(world, BP_QUANTITY_VIRIAL);
    meter->steps = bp_world_total(world, BP_TOTAL_STEPS);
    meter->substeps = bp_world_total(world, BP_TOTAL_SUBSTEPS);
    meter->collisions = bp_world_total(world, BP_TOTAL_COLLISIONS);
}

bp_meter bp_meter_start(const bp_world *world)
{
    bp_meter meter = {
        .readout = {.step_seconds = NAN, .substeps = NAN, .steps_per_second = NAN, .collisions_per_second = NAN},
        .edited = true,
        .entry_due = true,
        .virial_rate = NAN};
    open_interval(&meter, world);
    meter.first_collisions = meter.collisions;
    return meter;
}

bp_status bp_meter_step(bp_meter *meter, bp_world *world)
{
    if (meter->edited)
        take_energy(meter, world);
    double start = bp_platform_seconds();
    bp_status status = bp_world_step(world, 1);
    meter->busy_seconds += bp_platform_seconds() - start;
    return status;
}

void bp_meter_close_interval(bp_meter *meter, const bp_world *world, double seconds)
{
    double steps = (double)(bp_world_total(world, BP_TOTAL_STEPS) - meter->steps);
    if (steps > 0) {
        bp_readout *readout = &meter->readout;
        readout->step_seconds = meter->busy_seconds / steps;
        readout->substeps = (double)(bp_world_total(world, BP_TOTAL_SUBSTEPS) - meter->substeps) / steps;
        readout->steps_per_second = steps / seconds;
        meter->virial_rate = (bp_world_measure(world, BP_QUANTITY_VIRIAL) - meter->virial) /
                             (bp_world_measure(world, BP_QUANTITY_TIME) - meter->time);
        meter->entry_due = true;
        readout->collisions_per_second =
            (double)(bp_world_total(world, BP_TOTAL_COLLISIONS) - meter->collisions) / seconds;
    }
    open_interval(meter, world);
}

static void add_entry(bp_readout *readout)
{
    bp_chronicle *past = &readout->past;
    if (past->count == BP_CHRONICLE_LENGTH)
        memmove(past->entries, past->entries + 1, --past->count * sizeof *past->entries);
    past->entries[past->count].time = readout->time;
    memcpy(past->entries[past->count++].values, readout->now, sizeof readout->now);
}

// Obstacles may keep the balls to a part of the box, as a piston does. The rectangle round them then stands for it.
static double area_of(const bp_world *world, const bp_snapshot *snapshot)
{
    size_t sides = 2 * (size_t)(!snapshot->wraps[0] + !snapshot->wraps[1]);
    bp_point low = snapshot->population.low, high = snapshot->population.high;
    if (bp_world_list_walls(world, NULL, 0) == sides)
        return snapshot->width * snapshot->height;
    return fmin(high.x - low.x, snapshot->width) * fmin(high.y - low.y, snapshot->height);
}

const bp_readout *bp_meter_read(bp_meter *meter, const bp_world *world, const bp_snapshot *snapshot)
{
    if (meter->edited)
        take_energy(meter, world);
    bp_readout *readout = &meter->readout;
    double gravity_x, gravity_y;
    bp_world_get_gravity(world, &gravity_x, &gravity_y);
    readout->gravity = hypot(gravity_x, gravity_y);
    readout->mode = bp_world_get_mode(world);
    readout->separation = bp_world_get_separation(world);
    readout->restitution = bp_world_get_restitution(world);
    readout->conservative = bp_energy_is_conserved(world);
    readout->time = bp_world_measure(world, BP_QUANTITY_TIME);
    readout->smallest_radius = bp_inspect_substeps(world).smallest_radius;
    readout->collisions = bp_world_total(world, BP_TOTAL_COLLISIONS) - meter->first_collisions;

    const bp_population *population = &snapshot->population;
    readout->speeds = bp_histogram_make(&snapshot->sample, population);
    readout->now[BP_GAUGE_TEMPERATURE] = population->temperature;
    readout->now[BP_GAUGE_PRESSURE] =
        ((double)population->count * population->temperature + meter->virial_rate / 2) / area_of(world, snapshot);
    if (meter->entry_due)
        add_entry(readout);
    meter->entry_due = false;
    return readout;
}
