// The search between levels. A sort lists, for each row, the vectors of its balls that some larger ball may reach, and
// each substep tests those. Balls of different levels have no points in common, so the test is made in floats.
#ifndef BP_ENGINE_CPU_KERNELS_PROBE_H
#define BP_ENGINE_CPU_KERNELS_PROBE_H

#include "engine/cpu/kernels/link.h"
#include "engine/cpu/kernels/search.h"

// The cells of a row that each of a group of larger balls may reach, ends included.
typedef struct windows {
    int32_t low[GROUP], high[GROUP];
    uint32_t reached[GROUP]; // 0 for a ball that cannot reach the row at all
} windows;

// A ball reaches along a row as far as the chord that the row's nearer side cuts from it.
static inline void find_windows(const bp_world *world, const bp_probing *probing, uint32_t first, size_t count,
                                windows *all)
{
    const int axis = world->cpu->grid.along;
    const bp_word *along = bp_store_positions(&world->store, axis) + first;
    const bp_word *across = bp_store_positions(&world->store, 1 - axis) + first;
    const bp_word *radii = world->store.columns[BP_COLUMN_RADIUS].values + first;
    const double offset = (double)bp_grid_periods(probing->image, axis) * world->box.size[axis];
    const double middle = ((double)probing->low + probing->high) / 2 -
                          (double)bp_grid_periods(probing->image, 1 - axis) * world->box.size[1 - axis];
    const double drift = probing->drift + 2.0; // with room for rounding
    const double half_height = ((double)probing->high - probing->low) / 2 + drift;
    const double scale = world->box.scale;
    const double largest = probing->level->balls.largest;
    const double cells_per_unit = probing->level->inverse * (BP_CELLS * 0x1p-40);
    INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        double reach = (radii[i].real + largest) * scale;
        double gap = fabs(across[i].fixed - middle) - half_height;
        double chord_squared = reach * reach - (gap > 0 ? gap * gap : 0);
        float half_width = sqrtf((float)(chord_squared > 0 ? chord_squared : 0)) * (1 + 0x1p-20F);
        all->reached[i] = chord_squared > 0;
        all->low[i] = (int32_t)((along[i].fixed + offset - half_width - drift) * cells_per_unit);
        all->high[i] = (int32_t)((along[i].fixed + offset + half_width + drift) * cells_per_unit);
    }
}

// Finds the first place in the row that is not below each of the cells. Each round of halving goes through all of them,
// so that they need not wait for one another.
static inline void find_places(const bp_keys *row, const int32_t *cells, size_t count, uint32_t *places)
{
    memset(places, 0, GROUP * sizeof *places);
    for (uint32_t left = row->slots.last - row->slots.first; left >= 2 * LANES; left -= left / 2)
        for (size_t i = 0; i < count; i++)
            places[i] += left / 2 & -(uint32_t)(row->cells[places[i] + left / 2].fixed < cells[i]);
    for (size_t i = 0; i < count; i++)
        places[i] = (uint32_t)skip_below(row->cells, (int32_t)places[i], (uint32_t)cells[i]);
}

static bp_status list_probes(const bp_world *world, const bp_probing *probing, bp_worker *worker, bp_memory *memory)
{
    const bp_keys row = probing->row;
    const uint32_t length = row.slots.last - row.slots.first;
    for (uint32_t first = probing->larger.first; first < probing->larger.last; first += GROUP) {
        size_t tried = probing->larger.last - first < GROUP ? probing->larger.last - first : GROUP;
        windows all;
        find_windows(world, probing, first, tried, &all);
        uint32_t members[GROUP];
        int32_t lows[GROUP];
        size_t count = 0;
        for (uint64_t set = any_lanes(all.reached, tried); set; set &= set - 1, count++) {
            members[count] = (uint32_t)__builtin_ctzll(set);
            lows[count] = all.low[members[count]];
        }
        uint32_t places[GROUP];
        find_places(&row, lows, count, places);
        for (size_t i = 0; i < count; i++) {
            const int32_t high = all.high[members[i]];
            uint32_t place = places[i];
            do { // a probe is written whether or not it is needed, which saves a branch
                if (!BP_LIST_RESERVE(memory, worker->probes, 1))
                    return BP_ERROR_MEMORY;
                worker->probes.items[worker->probes.count] =
                    (bp_probe){row.slots.first + place, first + members[i], (uint16_t)wide_first(length - place),
                               (uint16_t)probing->image};
                worker->probes.count += row.cells[place].fixed <= high;
                place += LANES;
            } while (row.cells[place].fixed <= high);
        }
    }
    return BP_OK;
}

static inline float margin_of(const bp_grid *grid, uint32_t slot)
{
    return grid->levels[bp_grid_level_of(grid, slot)].margin;
}

static size_t probe(const bp_world *world, const bp_worker *worker, bp_span span, bp_candidate *found)
{
    const bp_grid *grid = &world->cpu->grid;
    const bp_word *x = bp_store_positions(&world->store, 0);
    const bp_word *y = bp_store_positions(&world->store, 1);
    const bp_word *radii = world->store.columns[BP_COLUMN_RADIUS].values;
    const float scale = (float)world->box.scale * 1.00001F;
    uint32_t offsets[BP_IMAGES][2];
    for (uint32_t image = 0; image < BP_IMAGES; image++)
        for (int axis = 0; axis < 2; axis++)
            offsets[image][axis] = (uint32_t)(bp_grid_periods(image, axis) * world->box.size[axis]);
    bp_candidate *next = found;
    for (uint32_t first = span.first; first < span.last; first += GROUP) {
        const bp_probe *probes = worker->probes.items + first;
        size_t count = span.last - first < GROUP ? span.last - first : GROUP;
        uint32_t lanes[GROUP];
        for (size_t i = 0; i < count; i++) {
            bp_probe one = probes[i];
            wide_float dx = wide_to_float(wide_load(x + one.first) - wide_splat(x[one.larger].bits) -
                                          wide_splat(offsets[one.image][0]));
            wide_float dy = wide_to_float(wide_load(y + one.first) - wide_splat(y[one.larger].bits) -
                                          wide_splat(offsets[one.image][1]));
            wide_float reach = (wide_load_float(radii + one.first) + radii[one.larger].real) * scale +
                               (grid->listed ? margin_of(grid, one.first) + margin_of(grid, one.larger) : 0);
            lanes[i] = wide_signs(wide_float_bits(dx * dx + dy * dy - reach * reach)) & one.lanes;
        }
        for (uint64_t hits = any_lanes(lanes, count); hits;)
            for (uint64_t round = hits; round; round &= round - 1) {
                int i = __builtin_ctzll(round);
                uint32_t slot = probes[i].first + (uint32_t)take_lane(lanes, i, &hits);
                *next++ = (bp_candidate){{slot, probes[i].larger}, probes[i].image};
            }
    }
    return (size_t)(next - found);
}

#endif
