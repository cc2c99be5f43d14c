// The read-only calls of inspect.h, through which the command line, the viewer and the rest of the project see more of
// a world than ballpit.h shows.
#include "engine/inspect.h"

#include "engine/balls.h"
#include "engine/cpu/cpu.h"
#include "engine/state/record.h"
#include "engine/step.h"
#include "engine/walls/walls.h"

void bp_inspect_read_slots(const bp_world *world, size_t first, size_t count, bp_ball *balls)
{
    bp_balls_fetch(world);
    for (size_t i = 0; i < count; i++)
        balls[i] = bp_record_read_ball(&world->box, &world->store, first + i);
}

const bp_column *bp_inspect_columns(const bp_world *world)
{
    bp_balls_fetch(world);
    return world->store.columns;
}

double bp_inspect_unit(const bp_world *world)
{
    return world->box.unit;
}

bool bp_inspect_is_periodic(const bp_world *world, int axis)
{
    return world->box.period[axis] != 0;
}

bp_status bp_inspect_device_status(const bp_world *world)
{
    return bp_balls_check_device(world);
}

bp_work_stats bp_inspect_work(const bp_world *world)
{
    bp_work_stats work = {.pair_tests = world->pair_tests,
                          .bytes = sizeof *world + world->memory.bytes,
                          .peak_bytes = sizeof *world + world->memory.peak_bytes,
                          .allocations = world->memory.allocations};
    for (int phase = 0; phase < BP_PHASE_COUNT; phase++)
        work.seconds[phase] = world->timer.seconds[phase];
    world->backend->describe(world, &work);
    return work;
}

// Asks a copy of the substep controller what it would choose for the first substep of the next step.
bp_substep_report bp_inspect_substeps(const bp_world *world)
{
    bp_control_inputs inputs = bp_step_inputs(world);
    bp_control control = bp_step_control(world, &inputs);
    bp_substep_choice choice = bp_control_next(&control, &inputs, &BP_STEP_START);
    bp_substep_report report = world->substep_report;
    report.substeps = rint(1 / choice.planned);
    report.cause = choice.cause;
    report.top_speed = sqrt((double)control.top_speed_squared);
    report.smallest_radius = inputs.smallest_radius;
    return report;
}

uint64_t bp_inspect_warned_steps(const bp_world *world, int bit)
{
    return world->substep_report.warned_steps[bit];
}

bool bp_inspect_cell_size(const bp_world *world, double *width, double *height)
{
    return world->backend == &bp_cpu_backend && world->physics.mode != BP_MODE_NONE &&
           bp_cpu_cell_size(world, width, height);
}

const bp_comm *bp_inspect_comm(const bp_world *world)
{
    return world->comm;
}

size_t bp_inspect_local_count(const bp_world *world)
{
    return world->store.count;
}

bool bp_inspect_next_wall(const bp_world *world, size_t *cursor, bp_wall *wall)
{
    while (*cursor < world->walls.walls.count) {
        const bp_stored_wall *stored = bp_walls_find(world, world->walls.walls.items[(*cursor)++].settings.id);
        if (stored) {
            *wall = bp_walls_current_settings(world, stored);
            return true;
        }
    }
    return false;
}

bp_wall_detail bp_inspect_wall_detail(const bp_world *world, uint32_t id)
{
    const bp_stored_wall *wall = bp_walls_find(world, id);
    double now = bp_world_time(world);
    // The wall had shaken for wall->shake_time when its motion was last set (its epoch), and stops at the time `until`.
    double shake_time = wall->shake_time + fmax(fmin(now, wall->settings.until) - wall->epoch, 0);
    bp_vector travel =
        bp_minus(bp_walls_displacement(wall, now, true), bp_walls_displacement(wall, now - world->physics.dt, true));
    return (bp_wall_detail){.lines = wall->settings.lines ? world->walls.lines.items + wall->first_line : NULL,
                            .phase =
                                wall->settings.shake_period > 0 ? fmod(shake_time / wall->settings.shake_period, 1) : 0,
                            .travel = {travel.x, travel.y}};
}
