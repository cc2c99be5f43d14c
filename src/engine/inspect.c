#include "engine/inspect.h"

#include "engine/balls.h"
#include "engine/cpu/cpu.h"
#include "engine/device.h"
#include "engine/gpu/gpu.h"
#include "engine/ranks/ranks.h"
#include "engine/state/record.h"
#include "engine/step.h"
#include "engine/walls/walls.h"

bp_status bp_inspect_check_ball(const bp_world *world, const bp_ball *ball)
{
    return bp_record_check(&world->box, ball);
}

bp_status bp_inspect_reserve(bp_world *world, size_t count)
{
    return bp_balls_reserve(world, count);
}

bp_status bp_inspect_add_distinct(bp_world *world, const bp_ball *balls, size_t count)
{
    return bp_balls_add_distinct(world, balls, count);
}

bp_status bp_inspect_set_bookmark(bp_world *world, const void *bytes, size_t size)
{
    return bp_checkpoint_set_bookmark(world, bytes, size);
}

const void *bp_inspect_bookmark(const bp_world *world, size_t *size)
{
    *size = world->bookmark.count;
    return world->bookmark.items;
}

void bp_inspect_set_view_text(bp_world *world, const char *text)
{
    (void)snprintf(world->view_text, sizeof world->view_text, "%s", text);
}

const char *bp_inspect_view_text(const bp_world *world)
{
    return world->view_text;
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

bool bp_inspect_wraps(const bp_world *world, int axis)
{
    return world->box.period[axis] != 0;
}

void bp_inspect_track_touches(bp_world *world, bool track)
{
    world->tracking_touches = track;
}

bp_answer bp_inspect_sum(const bp_world *world, bp_question question, int64_t *histogram)
{
    return bp_balls_sum(world, question, histogram);
}

const bp_device_facts *bp_inspect_device(size_t number)
{
    return bp_gpu_device(number);
}

bp_status bp_inspect_check_device_word(const char *word)
{
    return bp_device_check_word(word);
}

bp_status bp_inspect_confirm(const bp_world *world)
{
    return bp_balls_report(world);
}

bp_work bp_inspect_work(const bp_world *world)
{
    bp_work work = {.pair_tests = world->pair_tests,
                    .bytes = sizeof *world + world->memory.bytes,
                    .peak_bytes = sizeof *world + world->memory.peak_bytes,
                    .allocations = world->memory.allocations};
    for (int phase = 0; phase < BP_PHASE_COUNT; phase++)
        work.seconds[phase] = world->clock.seconds[phase];
    world->backend->describe(world, &work);
    return work;
}

void bp_inspect_call_between_substeps(bp_world *world, void (*function)(void))
{
    world->between_substeps = function;
}

void bp_inspect_time_phases(bp_world *world, bool timed)
{
    world->clock.running = timed;
}

bp_substep_report bp_inspect_substeps(const bp_world *world)
{
    bp_control_facts facts = bp_step_facts(world);
    bp_control control = bp_step_control(world, &facts);
    bp_substep_choice choice = bp_control_next(&control, &facts, &BP_STEP_START);
    bp_substep_report report = world->substep_report;
    report.substeps = rint(1 / choice.planned);
    report.cause = choice.cause;
    report.top_speed = sqrt((double)control.top_speed_squared);
    report.smallest_radius = facts.smallest_radius;
    return report;
}

uint64_t bp_inspect_warned_steps(const bp_world *world, int bit)
{
    return world->substep_report.warned_steps[bit];
}

void bp_inspect_audit_collisions(bp_world *world, bool audited)
{
    world->auditing = audited;
}

bp_audit bp_inspect_audit(const bp_world *world)
{
    return (bp_audit){world->audit[BP_SUM_IMPULSE], world->audit[BP_SUM_MOMENTUM_ERROR],
                      world->audit[BP_SUM_ANGULAR_IMPULSE], world->audit[BP_SUM_ANGULAR_ERROR]};
}

uint64_t bp_inspect_trace(const bp_world *world)
{
    return world->trace;
}

void bp_inspect_split_sizes(bp_world *world)
{
    world->cpu->split_sizes = true;
}

bool bp_inspect_cell_size(const bp_world *world, double *width, double *height)
{
    const bp_grid *grid = &world->cpu->grid;
    if (!grid->sorts || world->backend != &bp_cpu_backend || world->physics.mode == BP_MODE_NONE)
        return false;
    double row = 0x1p40 / grid->levels[grid->main_level].inverse * world->box.unit;
    *width = grid->along == 0 ? row / BP_CELLS : row;
    *height = grid->along == 0 ? row : row / BP_CELLS;
    return true;
}

bool bp_inspect_has_simd(bp_simd simd)
{
    return bp_kernels_for(simd) != NULL;
}

bp_status bp_inspect_join(bp_world *world, const bp_comm *comm)
{
    return comm->count == 1 ? BP_OK : bp_ranks_join(world, comm);
}

const bp_comm *bp_inspect_comm(const bp_world *world)
{
    return world->comm;
}

size_t bp_inspect_own_count(const bp_world *world)
{
    return world->store.count;
}

bool bp_inspect_next_wall(const bp_world *world, size_t *cursor, bp_wall *wall)
{
    while (*cursor < world->walls.walls.count) {
        uint32_t id = world->walls.walls.items[(*cursor)++].told.id;
        if (id >= BP_SIDES_OF_BOX || !world->box.period[id / 2])
            return bp_world_read_wall(world, id, wall) == BP_OK;
    }
    return false;
}

const bp_line *bp_inspect_given_lines(const bp_world *world, size_t cursor)
{
    const bp_kept_wall *wall = &world->walls.walls.items[cursor - 1];
    return wall->told.lines ? world->walls.lines.items + wall->first_line : NULL;
}

double bp_inspect_wall_phase(const bp_world *world, size_t cursor)
{
    const bp_kept_wall *wall = &world->walls.walls.items[cursor - 1];
    double shaken = wall->shaken + fmax(fmin(bp_world_time(world), wall->told.until) - wall->epoch, 0);
    return wall->told.shake_period > 0 ? fmod(shaken / wall->told.shake_period, 1) : 0;
}

void bp_inspect_set_last_phase(bp_world *world, double phase)
{
    bp_kept_wall *wall = &world->walls.walls.items[world->walls.walls.count - 1];
    wall->shaken = phase * wall->told.shake_period;
}

void bp_inspect_wall_travel(const bp_world *world, uint32_t id, double *x, double *y)
{
    bp_vector travel = bp_walls_travel(world, id);
    *x = travel.x;
    *y = travel.y;
}
