#include "engine/cpu/loads.h"

bool bp_loads_reserve(bp_world *world)
{
    bp_grid *grid = &world->cpu->grid;
    if (!grid->pressed)
        grid->pressed = bp_memory_allocate(&world->memory, grid->capacity * sizeof *grid->pressed);
    if (grid->pressed && !grid->loads)
        grid->loads = bp_memory_allocate(&world->memory, grid->capacity * sizeof *grid->loads);
    return grid->loads;
}

bool bp_loads_hand_over(bp_world *world, bp_worker *worker, uint32_t slot, bp_load load)
{
    if (!BP_LIST_ROOM(&world->memory, worker->handed, 1))
        return false;
    worker->handed.items[worker->handed.count++] = (bp_handed_load){load, slot};
    return true;
}

static bp_load unload(const bp_grid *grid, uint32_t slot)
{
    bp_load load = grid->loads[slot];
    grid->loads[slot] = (bp_load){0};
    grid->pressed[slot] = false;
    return load;
}

bool bp_loads_apply(bp_world *world, bp_worker *worker)
{
    const bp_cpu *cpu = world->cpu;
    for (const bp_worker *finder = cpu->workers; finder < cpu->workers + cpu->threads.size; finder++) {
        if (finder->handed.count && !BP_LIST_ROOM(&world->memory, worker->pressed, finder->handed.count))
            return false;
        for (size_t i = 0; i < finder->handed.count; i++)
            if (bp_worker_owns(worker, &cpu->grid, finder->handed.items[i].slot))
                bp_loads_add(&cpu->grid, worker, finder->handed.items[i].slot, finder->handed.items[i].load);
    }
    for (size_t i = 0; i < worker->pressed.count; i++) {
        uint32_t slot = worker->pressed.items[i];
        bp_body body = bp_store_get_body(&world->store, slot);
        bp_spring_apply(&world->substep, &body, unload(&cpu->grid, slot), &worker->tally);
        bp_cpu_store(world, worker, slot, &body);
    }
    worker->pressed.count = 0;
    return true;
}

void bp_loads_drop(bp_world *world)
{
    const bp_cpu *cpu = world->cpu;
    for (bp_worker *worker = cpu->workers; worker < cpu->workers + cpu->threads.size; worker++)
        while (worker->pressed.count)
            unload(&cpu->grid, worker->pressed.items[--worker->pressed.count]);
}
