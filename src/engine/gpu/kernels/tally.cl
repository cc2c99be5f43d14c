// The device's tally (rules/effects.h). A work item keeps its counts and maxima to itself, and adds sums to its
// group's. At the end of a kernel each group adds whatever is not zero to the report, so few atomics reach global
// memory.
#include "engine/gpu/kernels/scope.cl"

struct bp_tally {
    uint counts[BP_COUNTS]; // only their low words, to save registers
    float maxima[BP_MAXIMA];
    uint drift;
    __local bp_gpu_tally *group;
    __global bp_gpu_report *report;
    __global bp_collision_event *events;
    __global bp_wall_hit *hits;
    uint event_room, hit_room;
};

// Whoever makes the low word wrap adds the carry, so the number is right once all have finished.
#define DEFINE_ADD(name, space)                                                                                        \
    static void name(space bp_gpu_wide *total, ulong amount)                                                           \
    {                                                                                                                  \
        uint low = (uint)amount;                                                                                       \
        uint high = (uint)(amount >> 32) + (low && atomic_add(&total->low, low) > ~low);                               \
        if (high)                                                                                                      \
            atomic_add(&total->high, high);                                                                            \
    }
DEFINE_ADD(add_locally, __local)
DEFINE_ADD(add_globally, __global)

static void add_term(__local bp_gpu_sum *sum, double term)
{
    bp_exact_term digits = bp_exact_sum_split(term);
    UNROLLED
    for (int digit = 0; digit < 3; digit++)
        add_locally(&sum->bins[digits.bin + digit], digits.digits[digit]);
}

// The whole group calls these three together.
static void clear_words(__local uint *words, uint count)
{
    FOR_EACH_IN_GROUP (word, count)
        words[word] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
}

static void hand_in_totals(__global bp_gpu_wide *totals, const __local bp_gpu_wide *parts, uint count)
{
    FOR_EACH_IN_GROUP (part, count)
        add_globally(&totals[part], upsample(parts[part].high, parts[part].low));
}

static void hand_in_tops(__global uint *maxima, const __local uint *parts, uint count)
{
    FOR_EACH_IN_GROUP (part, count)
        if (parts[part])
            atomic_max(&maxima[part], parts[part]);
}

static bp_tally open_tally(const scope *all, __local bp_gpu_tally *group)
{
    clear_words((__local uint *)group, sizeof *group / sizeof(uint));
    return (bp_tally){.group = group,
                      .report = all->report,
                      .events = all->events,
                      .hits = all->hits,
                      .event_room = all->frame.event_room,
                      .hit_room = all->frame.hit_room};
}

static void close_tally(const bp_tally *tally)
{
    __local bp_gpu_tally *group = tally->group;
    UNROLLED
    for (int count = 0; count < BP_COUNTS; count++)
        add_locally(&group->counts[count], tally->counts[count]);
    UNROLLED
    for (int top = 0; top < BP_MAXIMA; top++)
        if (tally->maxima[top] > 0)
            atomic_max(&group->maxima[top], as_uint(tally->maxima[top]));
    if (tally->drift)
        atomic_max(&group->drift, tally->drift);
    barrier(CLK_LOCAL_MEM_FENCE);

    __global bp_gpu_tally *whole = &tally->report->tally;
    hand_in_totals(whole->counts, group->counts, BP_COUNTS);
    hand_in_totals((__global bp_gpu_wide *)whole->sums, (__local bp_gpu_wide *)group->sums,
                   BP_SUMS * BP_EXACT_SUM_BINS);
    hand_in_tops(whole->maxima, group->maxima, BP_MAXIMA);
    hand_in_tops(&whole->drift, &group->drift, 1);
}

void bp_tally_count(bp_tally *tally, bp_count count, int64_t amount)
{
    ulong sum = tally->counts[count] + (ulong)amount;
    tally->counts[count] = (uint)sum;
    if (sum >> 32)
        atomic_add(&tally->group->counts[count].high, (uint)(sum >> 32));
}

void bp_tally_maximum(bp_tally *tally, bp_maximum top, float value)
{
    tally->maxima[top] = value > tally->maxima[top] ? value : tally->maxima[top];
}

void bp_tally_sum(bp_tally *tally, bp_sum sum, double term)
{
    add_term(&tally->group->sums[sum], term);
}

// A list goes on counting when it is full, so that the host knows how much room to make.
static uint take_place(__global uint *count, uint room)
{
    uint place = atomic_inc(count);
    if (place >= room)
        atomic_min(count, 0x80000000U); // so that it cannot wrap
    return place;
}

void bp_tally_event(bp_tally *tally, const bp_collision_event *event)
{
    uint place = take_place(&tally->report->events, tally->event_room);
    if (place < tally->event_room)
        tally->events[place] = *event;
}

void bp_tally_wall(bp_tally *tally, const bp_wall_hit *hit)
{
    uint place = take_place(&tally->report->hits, tally->hit_room);
    if (place < tally->hit_room)
        tally->hits[place] = *hit;
}
