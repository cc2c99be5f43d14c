#include "engine/cpu/admit.h"

#include "engine/cpu/loads.h"
#include "engine/cpu/pairs.h"

#include <string.h>

enum { GROUP = BP_PAIRS }; // candidates that are settled together: one for each bit of a word

static uint32_t nearest_image(const bp_world *world, bp_contact contact)
{
    int periods[2];
    for (int axis = 0; axis < 2; axis++) {
        const bp_word *positions = bp_store_positions(&world->store, axis);
        periods[axis] =
            bp_box_image(&world->box, axis, positions[contact.second].fixed - positions[contact.first].fixed);
    }
    return bp_grid_image(periods[0], periods[1]);
}

bool bp_admit_is_nearest(const bp_world *world, const bp_candidate *candidate)
{
    return nearest_image(world, candidate->contact) == candidate->image;
}

static bool find_singly(const bp_world *world, bp_worker *worker, const bp_candidate *candidate, bp_body bodies[2])
{
    bodies[0] = bp_store_get_body(&world->store, candidate->contact.first);
    bodies[1] = bp_store_get_body(&world->store, candidate->contact.second);
    return bp_admit_is_nearest(world, candidate) &&
           bp_pair_find(&world->substep, &bodies[0], &bodies[1], &worker->tally);
}

static bool is_within_limit(bp_world *world, const bp_worker *worker)
{
    if ((size_t)worker->tally.outcome.counts[BP_COUNT_FOUND] + worker->open.count / 2 <=
        bp_contact_limit(bp_world_balls(world)))
        return true;
    world->cpu->grid.too_deep = true;
    return false;
}

// ---- Candidates that must wait --------------------------------------------------------------------------------------

// For a candidate whose second ball is another worker's. False when memory runs out.
static bool wait_across(bp_world *world, bp_worker *worker, const bp_candidate *candidate)
{
    bp_contact contact = candidate->contact;
    bp_body bodies[2];
    bp_impulse loads[2];
    if (!find_singly(world, worker, candidate, bodies))
        return true;
    if (bp_spring_press(&world->substep, &bodies[0], &bodies[1], loads, &worker->tally))
        return bp_loads_hand_over(world, worker, contact.first, loads[0]) &&
               bp_loads_hand_over(world, worker, contact.second, loads[1]);
    worker->crossing.items[worker->crossing.count++] =
        (bp_impact){contact, bp_pair_age(&world->substep, &bodies[0], &bodies[1])};
    return true;
}

// Confirms candidates. Springs load their balls, and impacts join the worker's `waiting` or `crossing` list.
static bool set_waiting(bp_world *world, bp_worker *worker, const bp_candidate *candidates, size_t count)
{
    bool room = BP_LIST_RESERVE(&world->memory, worker->crossing, count + 1) &&
                BP_LIST_RESERVE(&world->memory, worker->waiting, count + 1);
    const bp_span own = worker->slots[0];
    const bool periodic = bp_box_is_periodic(&world->box);
    for (const bp_candidate *next = candidates, *end = next + count; room && next < end;) {
        bp_contact contacts[BP_PAIRS];
        size_t taken = 0;
        for (; taken < BP_PAIRS && next < end; next++) {
            uint32_t second = next->contact.second;
            if (!bp_span_has(own, second) && !bp_worker_owns(worker, &world->cpu->grid, second))
                room &= wait_across(world, worker, next);
            else if (!periodic || bp_admit_is_nearest(world, next))
                contacts[taken++] = next->contact;
        }
        if (taken)
            world->cpu->kernels->confirm(world, contacts, taken, worker);
    }
    if (!room)
        world->cpu->grid.out_of_memory = true;
    return room;
}

bool bp_admit_waiting(bp_world *world, bp_worker *worker, size_t count)
{
    return set_waiting(world, worker, worker->open.items + worker->open.count, count) && is_within_limit(world, worker);
}

void bp_admit_late(bp_world *world, bp_worker *worker, bp_contact contact)
{
    if (set_waiting(world, worker, &(bp_candidate){contact, nearest_image(world, contact)}, 1))
        is_within_limit(world, worker);
}

bool bp_admit_survey(bp_world *world, bp_worker *worker, size_t count)
{
    bp_body bodies[2];
    for (size_t i = 0; i < count; i++)
        find_singly(world, worker, &worker->open.items[i], bodies);
    return is_within_limit(world, worker);
}

// ---- Picking out the lone ones --------------------------------------------------------------------------------------

// The next count after 0 is ONE, and after any other it is SEVERAL.
static inline void count_candidate(uint8_t *counts, bp_span inner, uint32_t slot)
{
    if (bp_span_has(inner, slot))
        counts[slot] = (counts[slot] << 1 | BP_CANDIDATES_ONE) & BP_CANDIDATES_SEVERAL;
}

bool bp_admit_open(bp_world *world, bp_worker *worker, size_t count)
{
    uint8_t *counts = world->cpu->grid.candidates;
    const bp_span inner = worker->inner;
    for (const bp_candidate *next = worker->open.items + worker->open.count, *end = next + count; next < end; next++) {
        bp_contact contact = next->contact;
        count_candidate(counts, inner, contact.first);
        count_candidate(counts, inner, contact.second);
    }
    worker->open.count += count;
    return is_within_limit(world, worker);
}

// Bit sets over a group of candidates, since no predictor could guess which is which.
typedef struct verdicts {
    uint64_t open; // more candidates of its balls may yet be counted
    uint64_t lone; // so far
} verdicts;

static verdicts judge(const uint8_t *counts, bp_span unknown, const bp_candidate *group, size_t count)
{
    verdicts all = {0, 0};
    for (size_t i = count; i-- > 0;) {
        bp_contact contact = group[i].contact;
        uint32_t first = contact.first - unknown.first;
        uint32_t second = contact.second - unknown.first;
        all.open = 2 * all.open + ((first < second ? first : second) < unknown.last - unknown.first);
        all.lone = 2 * all.lone + (counts[contact.first] * counts[contact.second] == BP_CANDIDATES_ONE);
    }
    return all;
}

// Clears the counts below the first ball that is still in an open candidate.
static void clear_counts(uint8_t *counts, bp_worker *worker, uint32_t known)
{
    for (size_t i = 0; i < worker->open.count; i++) {
        bp_contact contact = worker->open.items[i].contact;
        known = contact.first < known ? contact.first : known;
        known = contact.second < known ? contact.second : known;
    }
    known = bp_span_clamp(worker->counted, known);
    memset(counts + worker->counted.first, 0, known - worker->counted.first);
    worker->counted.first = known;
}

bool bp_admit_settle(bp_world *world, bp_worker *worker, uint32_t known)
{
    uint8_t *counts = world->cpu->grid.candidates;
    const bp_span unknown = {bp_span_clamp(worker->inner, known), worker->inner.last};
    bp_candidate *open = worker->open.items;
    bp_contact lone[2 * GROUP];
    bp_candidate others[2 * GROUP];
    size_t lone_count = 0;
    size_t other_count = 0;
    size_t open_count = 0;
    bool going = true;
    for (size_t first = 0; first < worker->open.count; first += GROUP) {
        const bp_candidate *group = open + first;
        size_t count = worker->open.count - first < GROUP ? worker->open.count - first : GROUP;
        verdicts all = judge(counts, unknown, group, count);
        uint64_t settled = ~all.open & UINT64_MAX >> (GROUP - count);
        for (uint64_t set = settled & all.lone; set; set &= set - 1)
            lone[lone_count++] = group[__builtin_ctzll(set)].contact;
        for (uint64_t set = settled & ~all.lone; set; set &= set - 1)
            others[other_count++] = group[__builtin_ctzll(set)];
        for (uint64_t set = all.open; set; set &= set - 1)
            open[open_count++] = group[__builtin_ctzll(set)];
        if (lone_count >= GROUP) {
            lone_count -= GROUP;
            bp_pairs_resolve_lone(world, worker, lone + lone_count, GROUP);
        }
        if (other_count >= GROUP) {
            other_count -= GROUP;
            going &= set_waiting(world, worker, others + other_count, GROUP);
        }
    }
    worker->open.count = open_count;
    clear_counts(counts, worker, known);
    if (lone_count)
        bp_pairs_resolve_lone(world, worker, lone, lone_count);
    return going && set_waiting(world, worker, others, other_count);
}
