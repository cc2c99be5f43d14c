#include "engine/inspect.h"

#include "engine/cpu/kernels.h"
#include "engine/state/record.h"
#include "engine/step.h"

bp_status bp_inspect_check_ball(const bp_world *world, const bp_ball *ball)
{
    return bp_record_check(&world->box, ball);
}

const bp_column *bp_inspect_columns(const bp_world *world)
{
    return world->store.columns;
}

double bp_inspect_unit(const bp_world *world)
{
    return world->box.unit;
}

void bp_inspect_track_touches(bp_world *world, bool track)
{
    world->tracking_touches = track;
}

bp_work bp_inspect_work(const bp_world *world)
{
    bool plain = world->broadphase == BP_BROADPHASE_ALL_PAIRS;
    bool hashed =
        world->broadphase == BP_BROADPHASE_AUTO ? world->grid.hashed : world->broadphase == BP_BROADPHASE_HASH;
    bp_work work = {.threads = bp_threads_granted(world->last_thread_count ? world->last_thread_count
                                                                           : bp_step_thread_count(world)),
                    .simd = plain ? BP_SIMD_SCALAR : world->kernels->simd,
                    .broadphase = plain    ? BP_BROADPHASE_ALL_PAIRS
                                  : hashed ? BP_BROADPHASE_HASH
                                           : BP_BROADPHASE_GRID,
                    .levels = world->grid.level_count,
                    .sorts = world->grid.sorts,
                    .pair_tests = world->grid.pair_tests,
                    .bytes = sizeof *world + world->memory.bytes,
                    .peak_bytes = sizeof *world + world->memory.peak_bytes,
                    .allocations = world->memory.allocations};
    for (int phase = 0; phase < BP_PHASE_COUNT; phase++)
        work.seconds[phase] = world->threads.seconds[phase];
    return work;
}

void bp_inspect_time_phases(bp_world *world, bool timed)
{
    world->threads.timed = timed;
}

bp_substep_report bp_inspect_substeps(const bp_world *world)
{
    bp_control_facts facts = bp_step_facts(world);
    bp_control_plan plan = bp_control_begin(&world->control, &facts);
    bp_substep_report report = world->substep_report;
    report.substeps = plan.count;
    report.cause = plan.cause;
    report.top_speed = facts.top_speed;
    report.smallest_radius = facts.smallest_radius;
    return report;
}

void bp_inspect_audit_collisions(bp_world *world, bool audited)
{
    world->auditing = audited;
}

bp_audit bp_inspect_audit(const bp_world *world)
{
    return (bp_audit){world->audit[BP_AUDIT_IMPULSE], world->audit[BP_AUDIT_MOMENTUM_ERROR],
                      world->audit[BP_AUDIT_ANGULAR_IMPULSE], world->audit[BP_AUDIT_ANGULAR_ERROR]};
}

bool bp_inspect_cell_size(const bp_world *world, double *width, double *height)
{
    const bp_grid *grid = &world->grid;
    if (!grid->sorts || world->broadphase == BP_BROADPHASE_ALL_PAIRS || world->physics.mode == BP_MODE_NONE)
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

const bp_comm *bp_inspect_comm(const bp_world *world)
{
    return world->ranks.comm;
}

size_t bp_inspect_own_count(const bp_world *world)
{
    return world->store.count;
}
