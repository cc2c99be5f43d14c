// Hooks into the step for benchmarks, the viewer and tests; instrument.h describes each. They turn on extra recording
// (the time of each phase, each ball's recent contacts, errors of conservation) and read the results. One sets a
// callback that runs between substeps, and one forces the CPU's grid to keep balls of different sizes apart.
#include "engine/instrument.h"

#include "engine/cpu/cpu.h"

void bp_instrument_time_phases(bp_world *world, bool timed)
{
    world->timer.enabled = timed;
}

void bp_instrument_track_touches(bp_world *world, bool track)
{
    world->tracking_touches = track;
}

void bp_instrument_between_substeps(bp_world *world, void (*function)(void))
{
    world->between_substeps = function;
}

void bp_instrument_audit_collisions(bp_world *world, bool audited)
{
    world->auditing = audited;
}

bp_audit bp_instrument_audit(const bp_world *world)
{
    return (bp_audit){world->audit[BP_SUM_IMPULSE], world->audit[BP_SUM_MOMENTUM_ERROR],
                      world->audit[BP_SUM_ANGULAR_IMPULSE], world->audit[BP_SUM_ANGULAR_ERROR]};
}

// The trace is a running hash of every substep's counts and maxima, which step.c keeps.
uint64_t bp_instrument_trace(const bp_world *world)
{
    return world->trace;
}

void bp_instrument_split_sizes(bp_world *world)
{
    bp_cpu_split_sizes(world);
}
