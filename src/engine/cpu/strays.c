#include "engine/cpu/strays.h"

#include "engine/cpu/admit.h"
#include "engine/cpu/near.h"
#include "engine/rules/walls.h"

#include <string.h>

// A substep's search for the strays' partners may look at this many slots for each ball of the world.
static const size_t LOOKS_PER_BALL = 2;

// ---- Becoming a stray -----------------------------------------------------------------------------------------------

// The last of all spans takes the slots that have been added since the sort.
static bp_span fitted(bp_span slots, bool last_of_all, uint32_t count)
{
    bp_span all = {0, count};
    return (bp_span){bp_span_clamp(all, slots.first), last_of_all ? count : bp_span_clamp(all, slots.last)};
}

static void fit_spans(bp_cpu *cpu, uint32_t count)
{
    bp_grid *grid = &cpu->grid;
    for (int level = 0; level < grid->level_count; level++) {
        bool top = level == grid->level_count - 1;
        grid->levels[level].slots = fitted(bp_grid_slots(grid, grid->levels[level].rows), top, count);
        for (int thread = 0; thread < cpu->threads.size; thread++) {
            bp_worker *worker = &cpu->workers[thread];
            worker->slots[level] =
                fitted(bp_grid_slots(grid, worker->rows[level]), top && thread == cpu->threads.size - 1, count);
            worker->inner = fitted(worker->inner, false, count);
        }
    }
}

static uint32_t sieve_word(uint32_t slot)
{
    return slot / 64 % BP_SIEVE_WORDS;
}

static bool is_stray(const bp_strays *strays, uint32_t slot)
{
    if (!(strays->sieve[sieve_word(slot)] >> slot % 64 & 1))
        return false;
    size_t place = bp_strays_place(strays, slot);
    return place < strays->count && strays->slots[place] == slot;
}

static void enlist(bp_strays *strays, uint32_t slot)
{
    if (is_stray(strays, slot))
        return;
    if (strays->count == 0)
        memset(strays->sieve, 0, sizeof strays->sieve);
    size_t place = bp_strays_place(strays, slot);
    memmove(strays->slots + place + 1, strays->slots + place, (strays->count++ - place) * sizeof *strays->slots);
    strays->slots[place] = slot;
    strays->sieve[sieve_word(slot)] |= UINT64_C(1) << slot % 64;
}

void bp_strays_note(bp_world *world, size_t slot)
{
    bp_grid *grid = &world->cpu->grid;
    bp_strays *strays = &grid->strays;
    uint32_t count = (uint32_t)world->store.count;
    grid->sorted &= !world->cpu->slab && count <= grid->capacity && strays->count < BP_MOST_STRAYS;
    if (!grid->sorted)
        return;
    fit_spans(world->cpu, count);
    strays->edits++;
    strays->count = bp_strays_place(strays, count);
    if (slot == count)
        return;
    enlist(strays, (uint32_t)slot);
    // From here it drifts as the others do, so it cannot get too far over a periodic edge before the next sort.
    bp_store_wrap(&world->store, &world->box, slot);
    grid->anchors[slot].bits = bp_grid_point(bp_store_positions(&world->store, 0)[slot].fixed,
                                             bp_store_positions(&world->store, 1)[slot].fixed,
                                             grid->levels[bp_grid_level_of(grid, (uint32_t)slot)].shift);
    grid->candidates[slot] = grid->holds[slot] = 0;
    if (grid->rooms) // it may be anywhere among the obstacles
        grid->rooms[slot].bits = 0;
}

// ---- Before the flight ----------------------------------------------------------------------------------------------

typedef struct watch {
    bp_world *world;
    uint32_t slot;
    double reach; // of the stray, in units along either axis, to which each partner adds its own radius
    size_t looks_left;
    bool given_up;
} watch;

static double apart(const bp_world *world, int axis, size_t one, size_t other)
{
    const bp_word *positions = bp_store_positions(&world->store, axis);
    return abs(bp_box_shortest(&world->box, axis, positions[other].fixed - positions[one].fixed));
}

static void list_partner(watch *stray, uint32_t slot)
{
    bp_world *world = stray->world;
    bp_strays *strays = &world->cpu->grid.strays;
    double reach = stray->reach + bp_store_radius(&world->store, slot) * world->box.scale;
    if (apart(world, 0, stray->slot, slot) > reach || apart(world, 1, stray->slot, slot) > reach ||
        (slot <= stray->slot && is_stray(strays, slot)))
        return;
    if (BP_LIST_RESERVE(&world->memory, strays->pairs, 1))
        strays->pairs.items[strays->pairs.count++] = (bp_contact){stray->slot, slot};
    else
        stray->given_up = true;
}

// Rows are long, so a first test along them, which vectorises, passes over nearly every block.
static void look_through(void *context, size_t first, size_t last)
{
    enum { BLOCK = 64 };
    watch *stray = context;
    const bp_world *world = stray->world;
    const bp_box box = world->box;
    const int along = world->cpu->grid.along;
    const bp_word *positions = bp_store_positions(&world->store, along);
    const int32_t centre = positions[stray->slot].fixed;
    const int32_t reach = (int32_t)fmin(stray->reach + world->radii.largest * box.scale + 1, INT32_MAX);
    stray->given_up |= last - first > stray->looks_left;
    stray->looks_left -= stray->given_up ? 0 : last - first;
    for (size_t end = 0; first < last && !stray->given_up; first = end) {
        end = last - first < BLOCK ? last : first + BLOCK;
        int close = 0;
        for (size_t slot = first; slot < end; slot++)
            close |= abs(bp_box_shortest(&box, along, positions[slot].fixed - centre)) <= reach;
        for (size_t slot = first; close && slot < end; slot++)
            list_partner(stray, (uint32_t)slot);
    }
}

static void set_counts(const bp_grid *grid, uint8_t count)
{
    for (size_t i = 0; i < grid->strays.pairs.count; i++)
        grid->candidates[grid->strays.pairs.items[i].first] = grid->candidates[grid->strays.pairs.items[i].second] =
            count;
}

bool bp_strays_watch(bp_world *world, double flight)
{
    bp_strays *strays = &world->cpu->grid.strays;
    watch stray = {.world = world, .looks_left = LOOKS_PER_BALL * world->store.count};
    strays->pairs.count = 0;
    for (size_t i = 0; i < strays->count && !stray.given_up; i++) {
        stray.slot = strays->slots[i];
        float radius = bp_store_radius(&world->store, stray.slot);
        stray.reach = radius * world->box.scale + 2 * flight;
        double low[2];
        double high[2];
        for (int axis = 0; axis < 2; axis++) {
            int32_t position = bp_store_positions(&world->store, axis)[stray.slot].fixed;
            low[axis] = position - stray.reach;
            high[axis] = position + stray.reach;
            // One that was put partly behind a wall will jump out, and may go farther than any flight.
            stray.given_up |=
                !bp_walls_is_clear(&world->box, axis, bp_walls_clearance(&world->substep, radius), position);
        }
        bp_near_visit(world, low, high, look_through, &stray);
    }
    if (!stray.given_up)
        set_counts(&world->cpu->grid, BP_CANDIDATES_SEVERAL);
    return !stray.given_up;
}

// ---- In and after the sweep -----------------------------------------------------------------------------------------

bool bp_strays_are_sorted(const bp_world *world, bp_contact pair)
{
    const bp_strays *strays = &world->cpu->grid.strays;
    return pair.first < world->store.count && pair.second < world->store.count && !is_stray(strays, pair.first) &&
           !is_stray(strays, pair.second);
}

size_t bp_strays_drop(const bp_world *world, bp_candidate *candidates, size_t count)
{
    if (world->cpu->grid.strays.count == 0 && world->store.count == world->cpu->grid.balls)
        return count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (bp_strays_are_sorted(world, candidates[i].contact))
            candidates[kept++] = candidates[i];
    return kept;
}

void bp_strays_admit(bp_world *world)
{
    bp_grid *grid = &world->cpu->grid;
    for (size_t i = 0; i < grid->strays.pairs.count && !bp_grid_has_failed(grid); i++) {
        bp_contact contact = grid->strays.pairs.items[i];
        bp_worker *worker = world->cpu->workers;
        while (!bp_worker_owns(worker, grid, contact.first))
            worker++;
        bp_admit_late(world, worker, contact);
    }
    set_counts(grid, 0);
}
