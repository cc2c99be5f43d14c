// The device's implementation of the tally (rules/tally_interface.h), to which the physics reports counts, maxima,
// exact sums, collision events and impulses on walls.
//
// Atomics on global memory are slow, so the tally is reduced in stages. A work item keeps its counts and maxima in
// registers, and adds its sums to its work group's in __local memory. When the kernel ends, the group merges what its
// work items have, and adds whatever is not zero to the global counters that the host reads back. Everything is an
// integer sum or a maximum, so the order of the atomics cannot change the result.
#include "engine/gpu/kernels/common.cl"

// One work item's tally.
struct bp_tally {
    uint counts[BP_COUNTS]; // only the low 32 bits, to save registers; a carry goes straight to the group's count
    float maxima[BP_MAXIMA];
    uint drift; // the farthest that a ball has moved since the last sort: see fly.cl
    __local bp_gpu_tally *group;
    __global bp_gpu_counters *counters;
    __global bp_collision_event *events;
    __global bp_wall_impulse *wall_impulses;
    uint event_capacity, wall_impulse_capacity;
};

// Defines a 64-bit atomic addition from two of 32 bits. The work item whose addition wraps the low word adds the carry
// to the high word, so the total is right once all have finished. atomic_add returns the old value, and the addition
// wraps if that exceeds ~low. OpenCL 1.2 needs a function for each address space.
#define DEFINE_ADD(name, space)                                                                                        \
    static void name(space bp_gpu_uint64 *total, ulong amount)                                                         \
    {                                                                                                                  \
        uint low = (uint)amount;                                                                                       \
        uint high = (uint)(amount >> 32) + (low && atomic_add(&total->low, low) > ~low);                               \
        if (high)                                                                                                      \
            atomic_add(&total->high, high);                                                                            \
    }
DEFINE_ADD(add_local, __local)
DEFINE_ADD(add_global, __global)

// Adds a double to an exact sum, as three integer digits (base/exact_sum.h).
static void add_exactly(__local bp_gpu_sum *sum, double term)
{
    bp_exact_term split = bp_exact_sum_split(term);
    UNROLLED
    for (int digit = 0; digit < 3; digit++)
        add_local(&sum->bins[split.bin + digit], split.digits[digit]);
}

// Every work item of a group must call each of the next five functions, since they divide work or contain a barrier.
static void clear_local(__local uint *words, uint count)
{
    FOR_EACH_IN_GROUP (word, count)
        words[word] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
}

static void flush_sums(__global bp_gpu_uint64 *totals, const __local bp_gpu_uint64 *parts, uint count)
{
    FOR_EACH_IN_GROUP (part, count)
        add_global(&totals[part], upsample(parts[part].high, parts[part].low));
}

static void flush_maxima(__global uint *maxima, const __local uint *parts, uint count)
{
    FOR_EACH_IN_GROUP (part, count)
        if (parts[part])
            atomic_max(&maxima[part], parts[part]);
}

static bp_tally begin_tally(const kernel_args *args, __local bp_gpu_tally *group)
{
    clear_local((__local uint *)group, sizeof *group / sizeof(uint));
    return (bp_tally){.group = group,
                      .counters = args->counters,
                      .events = args->events,
                      .wall_impulses = args->wall_impulses,
                      .event_capacity = args->params.event_capacity,
                      .wall_impulse_capacity = args->params.wall_impulse_capacity};
}

// Merges the work items' tallies into their group's, and that into the global one. No maximum is negative, so the
// floats can be compared by their bits.
static void end_tally(const bp_tally *tally)
{
    __local bp_gpu_tally *group = tally->group;
    UNROLLED
    for (int count = 0; count < BP_COUNTS; count++)
        add_local(&group->counts[count], tally->counts[count]);
    UNROLLED
    for (int maximum = 0; maximum < BP_MAXIMA; maximum++)
        if (tally->maxima[maximum] > 0)
            atomic_max(&group->maxima[maximum], as_uint(tally->maxima[maximum]));
    if (tally->drift)
        atomic_max(&group->drift, tally->drift);
    barrier(CLK_LOCAL_MEM_FENCE);

    __global bp_gpu_tally *total = &tally->counters->tally;
    flush_sums(total->counts, group->counts, BP_COUNTS);
    flush_sums((__global bp_gpu_uint64 *)total->sums, (__local bp_gpu_uint64 *)group->sums,
               BP_SUMS * BP_EXACT_SUM_BINS);
    flush_maxima(total->maxima, group->maxima, BP_MAXIMA);
    flush_maxima(&total->drift, &group->drift, 1);
}

void bp_tally_count(bp_tally *tally, bp_count count, int64_t amount)
{
    ulong sum = tally->counts[count] + (ulong)amount;
    tally->counts[count] = (uint)sum;
    if (sum >> 32)
        atomic_add(&tally->group->counts[count].high, (uint)(sum >> 32));
}

void bp_tally_maximum(bp_tally *tally, bp_maximum maximum, float value)
{
    tally->maxima[maximum] = value > tally->maxima[maximum] ? value : tally->maxima[maximum];
}

void bp_tally_sum(bp_tally *tally, bp_sum sum, double term)
{
    add_exactly(&tally->group->sums[sum], term);
}

// Returns the index at which to append to a list. The count goes on past the capacity, so that the host learns how
// large a buffer it needs.
static uint next_index(__global uint *count, uint capacity)
{
    uint index = atomic_inc(count);
    if (index >= capacity)
        atomic_min(count, 0x80000000U); // This keeps the count from wrapping to 0.
    return index;
}

void bp_tally_event(bp_tally *tally, const bp_collision_event *event)
{
    uint index = next_index(&tally->counters->events, tally->event_capacity);
    if (index < tally->event_capacity)
        tally->events[index] = *event;
}

void bp_tally_wall(bp_tally *tally, const bp_wall_impulse *impulse)
{
    uint index = next_index(&tally->counters->wall_impulses, tally->wall_impulse_capacity);
    if (index < tally->wall_impulse_capacity)
        tally->wall_impulses[index] = *impulse;
}
