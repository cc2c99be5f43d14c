#include "engine/cpu/loads.h"

#include "engine/cpu/kernels.h"

#include <string.h>

bool bp_loads_reserve(bp_world *world)
{
    bp_grid *grid = &world->cpu->grid;
    if (!grid->pressed)
        grid->pressed = bp_memory_allocate(&world->memory, grid->capacity * sizeof *grid->pressed);
    if (grid->pressed && !grid->loads)
        grid->loads = bp_memory_allocate(&world->memory, grid->capacity * sizeof *grid->loads);
    if (grid->loads && grid->listed && !grid->motions)
        grid->motions = bp_memory_allocate(&world->memory, (grid->capacity + 1) * sizeof *grid->motions);
    return grid->loads && (grid->motions || !grid->listed);
}

static void add_load(const bp_grid *grid, bp_worker *worker, uint32_t slot, bp_impulse load)
{
    bp_impulse_add(&grid->loads[slot], load);
    grid->pressed[slot] = true;
    worker->pressing = true;
}

void bp_loads_press(const bp_world *world, bp_worker *worker, bp_contact spring)
{
    bp_body first = bp_store_get_body(&world->store, spring.first);
    bp_body second = bp_store_get_body(&world->store, spring.second);
    bp_impulse loads[2];
    if (bp_spring_press(&world->substep, &first, &second, loads, &worker->tally)) {
        add_load(&world->cpu->grid, worker, spring.first, loads[0]);
        add_load(&world->cpu->grid, worker, spring.second, loads[1]);
    }
}

bool bp_loads_hand_over(bp_world *world, bp_worker *worker, uint32_t slot, bp_impulse load)
{
    if (!BP_LIST_RESERVE(&world->memory, worker->handed, 1))
        return false;
    worker->handed.items[worker->handed.count++] = (bp_handed_load){load, slot};
    return true;
}

static void take_in(const bp_cpu *cpu, bp_worker *worker)
{
    for (const bp_worker *finder = cpu->workers; finder < cpu->workers + cpu->threads.size; finder++)
        for (size_t i = 0; i < finder->handed.count; i++) {
            uint32_t slot = finder->handed.items[i].slot;
            if (bp_worker_owns(worker, &cpu->grid, slot))
                add_load(&cpu->grid, worker, slot, finder->handed.items[i].load);
        }
}

static void move_singly(const bp_world *world, bp_worker *worker, uint32_t slot)
{
    bp_body body = bp_store_get_body(&world->store, slot);
    bp_spring_apply(&world->substep, &body, world->cpu->grid.loads[slot], &worker->tally);
    bp_cpu_store(world, worker, slot, &body);
}

static void unload(const bp_grid *grid, uint32_t first, size_t count)
{
    memset(grid->loads + first, 0, count * sizeof *grid->loads);
    memset(grid->pressed + first, 0, count * sizeof *grid->pressed);
}

// The last run of slots overlaps the one before, whose balls have no loads any more.
static void move_level(const bp_world *world, bp_worker *worker, int level)
{
    const bp_grid *grid = &world->cpu->grid;
    bp_span slots = worker->slots[level];
    if (slots.last - slots.first < BP_PAIRS) {
        for (uint32_t slot = slots.first; slot < slots.last; slot++)
            if (grid->pressed[slot])
                move_singly(world, worker, slot);
        unload(grid, slots.first, slots.last - slots.first);
        return;
    }
    for (uint32_t next = slots.first; next < slots.last; next += BP_PAIRS) {
        uint32_t first = slots.last - next < BP_PAIRS ? slots.last - BP_PAIRS : next;
        if (!memchr(grid->pressed + first, true, BP_PAIRS))
            continue;
        for (uint64_t left = world->cpu->kernels->move_pressed(world, level, first, worker); left; left &= left - 1)
            move_singly(world, worker, first + (uint32_t)__builtin_ctzll(left));
        unload(grid, first, BP_PAIRS);
    }
}

void bp_loads_apply(bp_world *world, bp_worker *worker)
{
    take_in(world->cpu, worker);
    for (int level = 0; worker->pressing && level < world->cpu->grid.level_count; level++)
        move_level(world, worker, level);
    worker->pressing = false;
}

void bp_loads_drop(bp_world *world)
{
    const bp_cpu *cpu = world->cpu;
    if (cpu->grid.loads)
        unload(&cpu->grid, 0, cpu->grid.capacity);
    for (int thread = 0; thread < cpu->threads.size; thread++)
        cpu->workers[thread].pressing = false;
}
