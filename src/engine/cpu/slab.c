// The CPU back end's side of slab.h: finds a slab's halo in the grid, and gives engine/ranks/ access to the workers.
// The halo is the balls near a cut (a boundary with another MPI rank's slab). The grid's rows are parallel to the cuts,
// so the halo lies in a few whole rows.
#include "engine/cpu/slab.h"

#include "engine/cpu/drift.h"
#include "engine/cpu/impulses.h"
#include "engine/cpu/kernels.h"
#include "engine/cpu/resolve.h"

// ---- The halo -------------------------------------------------------------------------------------------------------

// Returns how near to a cut the centre of a ball must be for it to touch a ball of the next rank, in position units.
static int64_t halo_depth(const bp_world *world, float radius)
{
    return (int64_t)(((double)radius + world->global.radii.largest) * world->box.scale) + world->cpu->overhang + 1;
}

// Returns the slots of the rows of a level whose balls may be in the halo at any time before the next sort.
static bp_range halo_rows(const bp_world *world, const bp_level *level, int cut)
{
    int64_t position = world->cpu->slab->cuts[cut];
    int64_t depth = halo_depth(world, level->balls.largest) + level->max_drift;
    return bp_grid_slots_between(&world->cpu->grid, level, position - depth, position + depth);
}

void bp_slab_exclude_halo(bp_world *world)
{
    bp_cpu *cpu = world->cpu;
    const bp_grid *grid = &cpu->grid;
    double max_drift = 0;
    for (int level = 0; level < grid->level_count; level++)
        max_drift = fmax(max_drift, grid->levels[level].max_drift);
    cpu->overhang = (int32_t)bp_comm_maximum_of(world->comm, max_drift);
    if (grid->level_count == 0 || bp_grid_has_failed(grid))
        return;
    const bool *has_neighbour = cpu->slab->has_neighbour;
    uint32_t first = has_neighbour[BP_CUT_BELOW] ? halo_rows(world, grid->levels, BP_CUT_BELOW).end : 0;
    uint32_t end = has_neighbour[BP_CUT_ABOVE] ? halo_rows(world, grid->levels, BP_CUT_ABOVE).first : UINT32_MAX;
    for (bp_worker *worker = cpu->workers; worker < cpu->workers + cpu->threads.size; worker++) {
        worker->private_slots.first = bp_range_clamp(worker->private_slots, first);
        worker->private_slots.end = bp_range_clamp(worker->private_slots, end);
    }
}

size_t bp_slab_list_halo(const bp_world *world, int thread, int cut, bp_halo_ball *balls)
{
    const bp_cpu *cpu = world->cpu;
    const bp_store *store = &world->store;
    const bp_word *positions = bp_store_positions(store, cpu->slab->axis);
    size_t count = 0;
    for (int level = 0; level < cpu->grid.level_count && cpu->slab->has_neighbour[cut]; level++) {
        bp_range slots = halo_rows(world, &cpu->grid.levels[level], cut);
        size_t first = slots.first + bp_threads_equal_start(slots.end - slots.first, thread, cpu->threads.size);
        size_t end = slots.first + bp_threads_equal_start(slots.end - slots.first, thread + 1, cpu->threads.size);
        for (size_t slot = first; slot < end; slot++) {
            int64_t above_cut = (int64_t)positions[slot].fixed - cpu->slab->cuts[cut];
            int64_t inside_slab = cut == BP_CUT_ABOVE ? -above_cut : above_cut;
            bool in_halo = inside_slab <= halo_depth(world, bp_store_radius(store, slot));
            if (balls && in_halo)
                balls[count] = (bp_halo_ball){bp_store_get_body(store, slot), (uint32_t)slot};
            count += in_halo;
        }
    }
    return count;
}

// ---- Access to the back end -----------------------------------------------------------------------------------------

void bp_slab_attach(bp_world *world, const bp_slab *slab)
{
    world->cpu->slab = slab;
}

void bp_slab_wrap_and_bound(bp_world *world, int32_t low[2], int32_t high[2])
{
    const bp_kernels *kernels = bp_kernels_for(world->simd);
    kernels->wrap(world, (bp_range){0, (uint32_t)world->store.count});
    for (int axis = 0; axis < 2; axis++)
        kernels->extend_interval(bp_store_positions(&world->store, axis), world->store.count, &low[axis], &high[axis]);
}

int bp_slab_threads(const bp_world *world)
{
    return world->cpu->threads.size;
}

void bp_slab_run(bp_world *world, void (*function)(void *context, int thread), void *context)
{
    bp_threads_run(&world->cpu->threads, BP_PHASE_FIND, function, context);
}

bp_tally *bp_slab_tally(const bp_world *world, int thread)
{
    return &world->cpu->workers[thread].tally;
}

bool bp_slab_send_impulse(bp_world *world, int thread, uint32_t slot, bp_impulse impulse)
{
    return bp_impulses_send(world, &world->cpu->workers[thread], slot, impulse);
}

void bp_slab_set_blocked(const bp_world *world, uint32_t slot, bool blocked)
{
    world->cpu->grid.blocked[slot] = blocked ? BP_BLOCKED_SERIAL : 0;
}

bool bp_slab_is_blocked(const bp_world *world, uint32_t slot)
{
    return world->cpu->grid.blocked[slot] != 0;
}

// In a slab every deferred impact is marked BP_BLOCKED_SERIAL and goes to deferred_ahead, so deferred_behind is empty.
const bp_impacts *bp_slab_deferred(const bp_world *world, int thread)
{
    return &world->cpu->workers[thread].deferred_ahead;
}

void bp_slab_store_body(const bp_world *world, uint32_t slot, const bp_body *body)
{
    bp_drift_store_body(world, &world->cpu->workers[0], slot, body);
}
