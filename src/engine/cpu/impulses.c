// Sums the impulses of springs (lasting contacts) for each ball, and applies them. impulses.h explains how the threads
// share that work.
#include "engine/cpu/impulses.h"

#include "engine/cpu/drift.h"
#include "engine/cpu/kernels.h"

#include <string.h>

static void add(const bp_grid *grid, bp_worker *worker, uint32_t slot, bp_impulse impulse)
{
    bp_impulse_add(&grid->impulses[slot], impulse);
    grid->has_impulse[slot] = true;
    worker->has_impulses = true;
}

static void clear(const bp_grid *grid, uint32_t first, size_t count)
{
    memset(grid->impulses + first, 0, count * sizeof *grid->impulses);
    memset(grid->has_impulse + first, 0, count * sizeof *grid->has_impulse);
}

void bp_impulses_add_spring(const bp_world *world, bp_worker *worker, bp_contact spring)
{
    bp_body first = bp_store_get_body(&world->store, spring.first);
    bp_body second = bp_store_get_body(&world->store, spring.second);
    bp_impulse impulses[2];
    if (bp_spring_evaluate(&world->substep, &first, &second, impulses, &worker->tally)) {
        add(&world->cpu->grid, worker, spring.first, impulses[0]);
        add(&world->cpu->grid, worker, spring.second, impulses[1]);
    }
}

bool bp_impulses_send(bp_world *world, bp_worker *worker, uint32_t slot, bp_impulse impulse)
{
    if (!BP_LIST_RESERVE(&world->memory, worker->sent_impulses, 1))
        return false;
    worker->sent_impulses.items[worker->sent_impulses.count++] = (bp_sent_impulse){impulse, slot};
    return true;
}

// Applies one ball's impulse without SIMD.
static void apply_one(const bp_world *world, bp_worker *worker, uint32_t slot)
{
    bp_body body = bp_store_get_body(&world->store, slot);
    bp_spring_apply(&world->substep, &body, world->cpu->grid.impulses[slot], &worker->tally);
    bp_drift_store_body(world, worker, slot, &body);
}

// Applies the impulses of the worker's balls on one level of the grid. The kernel takes only whole batches, so the last
// batch is moved back to overlap the one before. That is harmless, because the impulses in the overlap have been
// cleared by then.
static void apply_level(const bp_world *world, bp_worker *worker, int level)
{
    const bp_grid *grid = &world->cpu->grid;
    bp_range slots = worker->slots[level];
    if (slots.end - slots.first < BP_BATCH_SIZE) {
        for (uint32_t slot = slots.first; slot < slots.end; slot++)
            if (grid->has_impulse[slot])
                apply_one(world, worker, slot);
        clear(grid, slots.first, slots.end - slots.first);
        return;
    }
    for (uint32_t next = slots.first; next < slots.end; next += BP_BATCH_SIZE) {
        uint32_t first = slots.end - next < BP_BATCH_SIZE ? slots.end - BP_BATCH_SIZE : next;
        if (!memchr(grid->has_impulse + first, true, BP_BATCH_SIZE))
            continue;
        // The kernel returns a bit for each ball that it could not move.
        for (uint64_t remaining = world->cpu->kernels->apply_impulses(world, level, first, worker); remaining;
             remaining &= remaining - 1)
            apply_one(world, worker, first + (uint32_t)__builtin_ctzll(remaining));
        clear(grid, first, BP_BATCH_SIZE);
    }
}

void bp_impulses_apply(bp_world *world, bp_worker *worker)
{
    const bp_cpu *cpu = world->cpu;
    for (const bp_worker *sender = cpu->workers; sender < cpu->workers + cpu->threads.size; sender++)
        for (size_t i = 0; i < sender->sent_impulses.count; i++) {
            const bp_sent_impulse *sent = &sender->sent_impulses.items[i];
            if (bp_worker_owns(worker, &cpu->grid, sent->slot))
                add(&cpu->grid, worker, sent->slot, sent->impulse);
        }
    for (int level = 0; worker->has_impulses && level < cpu->grid.level_count; level++)
        apply_level(world, worker, level);
    worker->has_impulses = false;
}

void bp_impulses_discard(bp_world *world)
{
    const bp_cpu *cpu = world->cpu;
    if (cpu->grid.impulses)
        clear(&cpu->grid, 0, cpu->grid.capacity);
    for (int thread = 0; thread < cpu->threads.size; thread++)
        cpu->workers[thread].has_impulses = false;
}
