// The broadphase between levels of the grid, each of which holds a range of radii (cpu/grid.h). A cross tile
// (cpu/tiles.h) pairs one larger ball with a vector of smaller balls in one row. The first kernel here lists the cross
// tiles after a sort, and the second tests them in each substep. The levels' 16-bit positions have different scales, so
// that test is made in floats.
#ifndef BP_ENGINE_CPU_KERNELS_CROSS_TILES_H
#define BP_ENGINE_CPU_KERNELS_CROSS_TILES_H

#include "engine/cpu/kernels/tile_list.h"
#include "engine/cpu/kernels/tile_test.h"

// For each of a group of larger balls, the cells of a row in which it may touch a ball, ends included.
typedef struct windows {
    int32_t low[GROUP], high[GROUP];
    uint32_t reached[GROUP]; // 0 for a ball that cannot reach the row at all
} windows;

// Computes the windows of `count` larger balls from slot `first` on. A smaller ball touches a larger one when its
// centre is within a circle around it. The window is the chord that the nearer edge of the row cuts from that circle,
// widened by the drift (how far the balls may move before the next sort).
static inline void find_windows(const bp_world *world, const bp_cross_tile_request *request, uint32_t first,
                                size_t count, windows *group)
{
    const int axis = world->cpu->grid.row_axis;
    const bp_word *along = bp_store_positions(&world->store, axis) + first;
    const bp_word *across = bp_store_positions(&world->store, 1 - axis) + first;
    const bp_word *radii = world->store.columns[BP_COLUMN_RADIUS].values + first;
    const double offset = (double)bp_grid_image_periods(request->image, axis) * world->box.size[axis];
    const double middle = ((double)request->low + request->high) / 2 -
                          (double)bp_grid_image_periods(request->image, 1 - axis) * world->box.size[1 - axis];
    const double drift = request->drift + 2.0; // The 2 allows for rounding.
    const double half_height = ((double)request->high - request->low) / 2 + drift;
    const double scale = world->box.scale;
    const double largest = request->level->balls.largest;
    const double cells_per_unit = request->level->inverse_height * (BP_CELLS_PER_HEIGHT * 0x1p-40);
    INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        double reach = (radii[i].real + largest) * scale;
        double gap = fabs(across[i].fixed - middle) - half_height;
        double chord_squared = reach * reach - (gap > 0 ? gap * gap : 0);
        float half_width = sqrtf((float)(chord_squared > 0 ? chord_squared : 0)) * (1 + 0x1p-20F);
        group->reached[i] = chord_squared > 0;
        group->low[i] = (int32_t)((along[i].fixed + offset - half_width - drift) * cells_per_unit);
        group->high[i] = (int32_t)((along[i].fixed + offset + half_width + drift) * cells_per_unit);
    }
}

// Finds, for each of `cells`, the index of the row's first ball that is not in a lower cell. Each round of the binary
// search goes through all the cells, so that their loads overlap. It has no branch: negating a condition makes a mask.
static inline void find_indices(const bp_tile_row *row, const int32_t *cells, size_t count, uint32_t *indices)
{
    memset(indices, 0, GROUP * sizeof *indices);
    for (uint32_t length = row->slots.end - row->slots.first; length >= 2 * LANES; length -= length / 2)
        for (size_t i = 0; i < count; i++)
            indices[i] += length / 2 & -(uint32_t)(row->cells[indices[i] + length / 2].fixed < cells[i]);
    for (size_t i = 0; i < count; i++)
        indices[i] = (uint32_t)skip_below(row->cells, (int32_t)indices[i], (uint32_t)cells[i]);
}

// Appends a cross tile for each vector of the row's balls that lies in the window of one of the larger balls.
static bp_status list_cross_tiles(const bp_world *world, const bp_cross_tile_request *request, bp_worker *worker,
                                  bp_memory *memory)
{
    const bp_tile_row row = request->row;
    const uint32_t length = row.slots.end - row.slots.first;
    for (uint32_t first = request->larger.first; first < request->larger.end; first += GROUP) {
        size_t tried = request->larger.end - first < GROUP ? request->larger.end - first : GROUP;
        windows group;
        find_windows(world, request, first, tried, &group);
        uint32_t reaching[GROUP];
        int32_t lows[GROUP];
        size_t count = 0;
        for (uint64_t set = nonzero_bits(group.reached, tried); set; set &= set - 1, count++) {
            reaching[count] = (uint32_t)__builtin_ctzll(set);
            lows[count] = group.low[reaching[count]];
        }
        uint32_t indices[GROUP];
        find_indices(&row, lows, count, indices);
        for (size_t i = 0; i < count; i++) {
            const int32_t high = group.high[reaching[i]];
            uint32_t index = indices[i];
            do { // A tile is always written, but counted only if it is needed, which saves a branch.
                if (!BP_LIST_RESERVE(memory, worker->cross_tiles, 1))
                    return BP_ERROR_MEMORY;
                worker->cross_tiles.items[worker->cross_tiles.count] =
                    (bp_cross_tile){row.slots.first + index, first + reaching[i],
                                    (uint16_t)wide_first_lanes(length - index), (uint16_t)request->image};
                worker->cross_tiles.count += row.cells[index].fixed <= high;
                index += LANES;
            } while (row.cells[index].fixed <= high);
        }
    }
    return BP_OK;
}

static inline float list_margin_of(const bp_grid *grid, uint32_t slot)
{
    return grid->levels[bp_grid_level_of(grid, slot)].list_margin;
}

// Writes the candidates of a range of cross tiles to `found`, and returns their number.
static size_t test_cross_tiles(const bp_world *world, const bp_worker *worker, bp_range range, bp_candidate *found)
{
    const bp_grid *grid = &world->cpu->grid;
    const bp_word *x = bp_store_positions(&world->store, 0);
    const bp_word *y = bp_store_positions(&world->store, 1);
    const bp_word *radii = world->store.columns[BP_COLUMN_RADIUS].values;
    const float scale = (float)world->box.scale * 1.00001F; // It is enlarged, so that rounding loses no pair.
    uint32_t offsets[BP_IMAGES][2];
    for (uint32_t image = 0; image < BP_IMAGES; image++)
        for (int axis = 0; axis < 2; axis++)
            offsets[image][axis] = (uint32_t)(bp_grid_image_periods(image, axis) * world->box.size[axis]);
    bp_candidate *next = found;
    for (uint32_t first = range.first; first < range.end; first += GROUP) {
        const bp_cross_tile *tiles = worker->cross_tiles.items + first;
        size_t count = range.end - first < GROUP ? range.end - first : GROUP;
        uint32_t lanes[GROUP]; // for each tile, the lanes that had a hit
        for (size_t i = 0; i < count; i++) {
            bp_cross_tile tile = tiles[i];
            wide_float dx = wide_to_float(wide_load(x + tile.first) - wide_splat(x[tile.larger].bits) -
                                          wide_splat(offsets[tile.image][0]));
            wide_float dy = wide_to_float(wide_load(y + tile.first) - wide_splat(y[tile.larger].bits) -
                                          wide_splat(offsets[tile.image][1]));
            wide_float reach =
                (wide_load_float(radii + tile.first) + radii[tile.larger].real) * scale +
                (grid->has_neighbour_list ? list_margin_of(grid, tile.first) + list_margin_of(grid, tile.larger) : 0);
            lanes[i] = wide_signs(wide_float_bits(dx * dx + dy * dy - reach * reach)) & tile.lanes;
        }
        for (uint64_t hits = nonzero_bits(lanes, count); hits;)
            for (uint64_t remaining = hits; remaining; remaining &= remaining - 1) {
                int i = __builtin_ctzll(remaining);
                uint32_t slot = tiles[i].first + (uint32_t)take_lane(lanes, i, &hits);
                *next++ = (bp_candidate){{slot, tiles[i].larger}, tiles[i].image};
            }
    }
    return (size_t)(next - found);
}

#endif
