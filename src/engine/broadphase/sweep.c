// A band is swept a few rows at a time: fly them and the row after, find their contacts, and resolve the lone ones
// while their balls are still in cache. A large world is then read from memory once a substep.
//
//   | resolved ... | finding | flown | not yet flown ... |
//                  ^ every contact of the balls before here is known
//
// With several levels a large ball reaches across many rows, so all balls count as edges: they fly first, and all their
// contacts wait.
#include "engine/broadphase/sweep.h"

#include "engine/kernels.h"
#include "engine/resolve.h"

enum { STRIP = 2048, ALIGNMENT = 16 }; // in slots

static uint32_t round_up(uint32_t slot)
{
    return (slot + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

// The slots that the sweep itself flies: the inner ones, less those that another band's vectors spill into.
static bp_span swept_slots(const bp_band *band)
{
    uint32_t first = bp_span_clamp(band->inner, round_up(band->inner.first + BP_OVERREAD));
    uint32_t last = band->inner.last > BP_OVERREAD ? (band->inner.last - BP_OVERREAD) / ALIGNMENT * ALIGNMENT : 0;
    return (bp_span){first, bp_span_clamp((bp_span){first, band->inner.last}, last)};
}

static void fly(bp_world *world, bp_band *band, int level, bp_span slots)
{
    if (slots.first < slots.last)
        world->kernels->fly_sorted(&world->substep, &world->grid, &world->grid.levels[level], slots,
                                   &band->drift[level], &band->tally);
}

void bp_sweep_edges(void *context, int member)
{
    bp_world *world = context;
    bp_band *band = &world->bands[member];
    bp_span swept = swept_slots(band);
    for (int level = 0; level < world->grid.level_count; level++) {
        bp_span slots = band->slots[level];
        band->drift[level] = 0;
        fly(world, band, level, (bp_span){slots.first, bp_span_clamp(slots, swept.first)});
        fly(world, band, level, (bp_span){bp_span_clamp(slots, swept.last), slots.last});
    }
}

static bool make_room(bp_world *world, bp_band *band, size_t candidates)
{
    if (BP_LIST_ROOM(&world->memory, band->open, candidates))
        return true;
    world->grid.out_of_memory = true;
    return false;
}

static bool search(bp_world *world, bp_band *band, int level, bp_span tasks)
{
    size_t most = (band->tasks.count < BP_BATCH ? band->tasks.count : BP_BATCH) * BP_SHIFTS * world->kernels->lanes;
    while (tasks.first < tasks.last) {
        bp_span batch = {tasks.first, bp_span_clamp(tasks, tasks.first + BP_BATCH)};
        if (!make_room(world, band, most) ||
            !bp_resolve_admit(world, band,
                              world->kernels->search(&world->grid, &world->grid.levels[level], band, batch,
                                                     band->open.items + band->open.count)))
            return false;
        tasks.first = batch.last;
    }
    return true;
}

static bool probe(bp_world *world, bp_band *band)
{
    for (size_t i = 0; i < band->probes.count; i++) {
        const bp_probe *run = &band->probes.items[i];
        if (!make_room(world, band, run->partners.last - run->partners.first))
            return false;
        size_t count = world->kernels->probe(&world->substep, run, band->open.items + band->open.count);
        if (count && !bp_resolve_admit(world, band, count))
            return false;
    }
    return true;
}

void bp_sweep_band(void *context, int member)
{
    bp_world *world = context;
    const bp_grid *grid = &world->grid;
    const bp_row *rows = grid->rows.items;
    bp_band *band = &world->bands[member];
    bp_span unflown = grid->age ? swept_slots(band) : (bp_span){0, 0};
    band->open.count = band->waiting.count = band->crossing.count = 0;
    band->flying = band->resolving = 0;

    bool going = true;
    bp_span tasks = {0, 0};
    for (int level = 0; level < grid->level_count; level++) {
        for (uint32_t row = band->rows[level].first, last = band->rows[level].last; row < last && going;) {
            for (uint32_t enough = rows[row].first + STRIP; row < last && rows[row].first < enough;)
                row++;
            double start = bp_team_clock(&world->team);
            uint32_t needed = bp_span_clamp(unflown, round_up(rows[row < last ? row + 1 : row].first));
            fly(world, band, 0, (bp_span){unflown.first, needed});
            unflown.first = needed;
            band->flying += bp_team_clock(&world->team) - start;

            tasks = (bp_span){tasks.last, rows[row - 1].task_end};
            going = search(world, band, level, tasks);

            start = bp_team_clock(&world->team);
            going = going && bp_resolve_early(world, band, rows[row].first);
            band->resolving += bp_team_clock(&world->team) - start;
        }
    }
    fly(world, band, 0, unflown); // if the band gave up, its balls must still keep time with the others
    if (going && probe(world, band))
        bp_resolve_early(world, band, UINT32_MAX);
}
