// Confirms candidates, and separates the isolated ones from those that must be queued. narrowphase.h defines the terms.
#include "engine/cpu/narrowphase.h"

#include "engine/cpu/impulses.h"
#include "engine/cpu/kernels.h"
#include "engine/cpu/resolve.h"

#include <string.h>

uint32_t bp_narrowphase_nearest_image(const bp_world *world, bp_contact contact)
{
    int periods[2];
    for (int axis = 0; axis < 2; axis++) {
        const bp_word *positions = bp_store_positions(&world->store, axis);
        periods[axis] =
            bp_box_nearest_image(&world->box, axis, positions[contact.second].fixed - positions[contact.first].fixed);
    }
    return bp_grid_image(periods[0], periods[1]);
}

// Loads a candidate's balls into `bodies`, and returns whether they overlap. An overlap is counted in the tally.
static bool confirm_one(const bp_world *world, bp_worker *worker, const bp_candidate *candidate, bp_body bodies[2])
{
    bodies[0] = bp_store_get_body(&world->store, candidate->contact.first);
    bodies[1] = bp_store_get_body(&world->store, candidate->contact.second);
    return bp_narrowphase_nearest_image(world, candidate->contact) == candidate->image &&
           bp_pair_find(&world->substep, &bodies[0], &bodies[1], &worker->tally);
}

// Returns false, to stop a worker before its lists can exhaust the memory, if its contacts exceed the world's limit.
// Half of its unclassified candidates are assumed to be contacts.
static bool check_contact_limit(bp_world *world, const bp_worker *worker)
{
    if ((size_t)worker->tally.outcome.counts[BP_COUNT_CONTACTS] + worker->candidates.count / 2 <=
        bp_contact_limit(bp_world_global_count(world)))
        return true;
    world->cpu->grid.too_many_contacts = true;
    return false;
}

bool bp_narrowphase_count_overlaps(bp_world *world, bp_worker *worker, bp_candidate *found, size_t count)
{
    bp_body bodies[2];
    for (size_t i = 0; i < count; i++)
        confirm_one(world, worker, &found[i], bodies);
    return check_contact_limit(world, worker);
}

// ---- Queueing contacts ----------------------------------------------------------------------------------------------

// Confirms and queues a candidate whose second ball is another worker's. Returns false when memory runs out.
static bool queue_crossing(bp_world *world, bp_worker *worker, const bp_candidate *candidate)
{
    bp_contact contact = candidate->contact;
    bp_body bodies[2];
    bp_impulse impulses[2];
    if (!confirm_one(world, worker, candidate, bodies))
        return true;
    if (bp_spring_evaluate(&world->substep, &bodies[0], &bodies[1], impulses, &worker->tally))
        return bp_impulses_send(world, worker, contact.first, impulses[0]) &&
               bp_impulses_send(world, worker, contact.second, impulses[1]);
    worker->crossing.items[worker->crossing.count++] =
        (bp_impact){contact, bp_pair_age(&world->substep, &bodies[0], &bodies[1])};
    return true;
}

// Does what bp_narrowphase_queue does, except that it does not check the limit on contacts.
static bool queue(bp_world *world, bp_worker *worker, const bp_candidate *candidates, size_t count)
{
    bool ok = BP_LIST_RESERVE(&world->memory, worker->crossing, count + 1) &&
              BP_LIST_RESERVE(&world->memory, worker->impacts, count + 1);
    const bp_range own = worker->slots[0]; // Most balls are on level 0, so this range is tested first.
    const bool periodic = bp_box_is_periodic(&world->box);
    for (size_t next = 0; ok && next < count;) {
        bp_contact batch[BP_BATCH_SIZE];
        size_t size = 0;
        for (; size < BP_BATCH_SIZE && next < count; next++) {
            bp_contact contact = candidates[next].contact;
            if (!bp_range_has(own, contact.second) && !bp_worker_owns(worker, &world->cpu->grid, contact.second))
                ok &= queue_crossing(world, worker, &candidates[next]);
            else if (!periodic || bp_narrowphase_nearest_image(world, contact) == candidates[next].image)
                batch[size++] = contact;
        }
        if (size)
            world->cpu->kernels->confirm(world, batch, size, worker);
    }
    return ok || bp_cpu_out_of_memory(world);
}

bool bp_narrowphase_queue(bp_world *world, bp_worker *worker, const bp_candidate *candidates, size_t count)
{
    return queue(world, worker, candidates, count) && check_contact_limit(world, worker);
}

// ---- Picking out the isolated candidates ----------------------------------------------------------------------------

// Takes a private ball's count from 0 to ONE (binary 01), and from anything else to SEVERAL (binary 11).
static inline void count_candidate(uint8_t *counts, bp_range private_slots, uint32_t slot)
{
    if (bp_range_has(private_slots, slot))
        counts[slot] = (counts[slot] << 1 | BP_CANDIDATES_ONE) & BP_CANDIDATES_SEVERAL;
}

bool bp_narrowphase_add(bp_world *world, bp_worker *worker, const bp_candidate *found, size_t count)
{
    uint8_t *counts = world->cpu->grid.candidate_counts;
    const bp_range private_slots = worker->private_slots;
    for (size_t i = 0; i < count; i++) {
        bp_contact contact = found[i].contact;
        count_candidate(counts, private_slots, contact.first);
        count_candidate(counts, private_slots, contact.second);
    }
    worker->candidates.count += count;
    return check_contact_limit(world, worker);
}

// A bit of each kind for each candidate of a batch. Bit sets are used because branches would be mispredicted.
typedef struct classification {
    uint64_t undecided; // one of its balls may yet get more candidates
    uint64_t isolated;  // each of its balls has exactly one candidate so far
} classification;

static classification classify(const uint8_t *counts, bp_range unsearched, const bp_candidate *batch, size_t count)
{
    classification bits = {0, 0};
    // The loop runs backwards and shifts each bit in from below, so that candidate i ends up in bit i.
    for (size_t i = count; i-- > 0;) {
        bp_contact contact = batch[i].contact;
        uint32_t first = contact.first - unsearched.first; // A slot before the range wraps round to a huge number.
        uint32_t second = contact.second - unsearched.first;
        bits.undecided = 2 * bits.undecided + ((first < second ? first : second) < unsearched.end - unsearched.first);
        bits.isolated = 2 * bits.isolated + (counts[contact.first] * counts[contact.second] == BP_CANDIDATES_ONE);
    }
    return bits;
}

// Clears the counts of the slots below `end`, but stops at the first ball that is still in an undecided candidate.
static void clear_counts(uint8_t *counts, bp_worker *worker, uint32_t end)
{
    for (size_t i = 0; i < worker->candidates.count; i++) {
        bp_contact contact = worker->candidates.items[i].contact;
        end = contact.first < end ? contact.first : end;
        end = contact.second < end ? contact.second : end;
    }
    end = bp_range_clamp(worker->counted, end);
    memset(counts + worker->counted.first, 0, end - worker->counted.first);
    worker->counted.first = end;
}

bool bp_narrowphase_flush(bp_world *world, bp_worker *worker, uint32_t searched_end)
{
    uint8_t *counts = world->cpu->grid.candidate_counts;
    const bp_range unsearched = {bp_range_clamp(worker->private_slots, searched_end), worker->private_slots.end};
    bp_candidate *candidates = worker->candidates.items;
    bp_contact isolated[2 * BP_BATCH_SIZE]; // Both kinds are collected until they fill a batch for a kernel.
    bp_candidate others[2 * BP_BATCH_SIZE];
    size_t isolated_count = 0;
    size_t other_count = 0;
    size_t kept = 0;
    bool ok = true;
    for (size_t first = 0; first < worker->candidates.count; first += BP_BATCH_SIZE) {
        const bp_candidate *batch = candidates + first;
        size_t remaining = worker->candidates.count - first;
        size_t count = remaining < BP_BATCH_SIZE ? remaining : BP_BATCH_SIZE;
        classification bits = classify(counts, unsearched, batch, count);
        uint64_t decided = ~bits.undecided & UINT64_MAX >> (BP_BATCH_SIZE - count);
        for (uint64_t set = decided & bits.isolated; set; set &= set - 1)
            isolated[isolated_count++] = batch[__builtin_ctzll(set)].contact;
        for (uint64_t set = decided & ~bits.isolated; set; set &= set - 1)
            others[other_count++] = batch[__builtin_ctzll(set)];
        for (uint64_t set = bits.undecided; set; set &= set - 1)
            candidates[kept++] = batch[__builtin_ctzll(set)];
        if (isolated_count >= BP_BATCH_SIZE) {
            isolated_count -= BP_BATCH_SIZE;
            bp_resolve_batch(world, worker, isolated + isolated_count, BP_BATCH_SIZE, true);
        }
        if (other_count >= BP_BATCH_SIZE) {
            other_count -= BP_BATCH_SIZE;
            ok &= queue(world, worker, others + other_count, BP_BATCH_SIZE);
        }
    }
    worker->candidates.count = kept;
    clear_counts(counts, worker, searched_end);
    if (isolated_count)
        bp_resolve_batch(world, worker, isolated, isolated_count, true);
    return ok && queue(world, worker, others, other_count);
}
