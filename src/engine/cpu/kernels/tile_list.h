// The kernel that lists the tiles (blocks of pair tests; cpu/tiles.h) between two rows: the own row and the partners'.
//
// A ball's window is the range of cells in which a partner can touch it before the next sort. Both rows are sorted by
// cell, so as a vector of balls slides along the partner row, one slot for each diagonal, each lane's partner enters
// its window once and leaves it once. The vector therefore needs one unbroken run of diagonals: from the first on which
// some lane's partner is in its window, to the last. That run is cut into tiles.
#ifndef BP_ENGINE_CPU_KERNELS_TILE_LIST_H
#define BP_ENGINE_CPU_KERNELS_TILE_LIST_H

#include "engine/cpu/kernels.h"
#include "engine/cpu/simd/wide.h"
#include "engine/cpu/tiles.h"

// The most tiles that one vector of balls typically has with another row, and with its own.
enum { TYPICAL_TILES = 3, TYPICAL_IN_SAME_ROW = 2 };

// Returns the number of a row's balls whose cells are below `cell`.
static uint32_t count_below(const bp_tile_row *row, int32_t cell)
{
    uint32_t count = row->slots.end - row->slots.first;
    if (row->cells[0].fixed >= cell)
        return 0;
    if (row->cells[count - 1].fixed < cell)
        return count;
    uint32_t first = 0;
    for (; count; count /= 2)
        first += row->cells[first + count / 2].fixed < cell ? count - count / 2 : 0;
    return first;
}

// Returns the first index from `index` on whose cell is not below `lowest`, scanning two vectors at a time.
static inline int32_t skip_below(const bp_word *cells, int32_t index, uint32_t lowest)
{
    for (int below = 2 * LANES; below == 2 * LANES; index += below)
        below = __builtin_popcount(wide_signs(wide_load(cells + index) - lowest) |
                                   wide_signs(wide_load(cells + index + LANES) - lowest) << LANES);
    return index;
}

// Returns 1 if any lane in the bit set `lanes` has a partner, in the vector at `cells`, whose cell is below that lane's
// `beyond`. Otherwise returns 0.
static inline uint32_t any_lane_below(const bp_word *cells, wide_int beyond, uint32_t lanes)
{
    return (wide_signs(wide_load(cells) - beyond) & lanes) != 0;
}

// Finds the first diagonal for each of `count` vectors, from index `first` of the own row on. A diagonal is named by
// the index of lane 0's partner. A forward scan, which *lane_0_start carries from call to call, finds where lane 0
// reaches its window. Another lane may reach its own window earlier, but by less than a whole vector, since later lanes
// want later cells; a binary search finds by how much. Each round of it goes through all the vectors, so that their
// loads overlap.
static inline void find_starts(const bp_tile_request *request, uint32_t first, size_t count, int32_t *lane_0_start,
                               int32_t *starts)
{
    const bp_word *own = request->own.cells + first;
    const bp_word *cells = request->partners.cells;
    const uint32_t reach_back = (uint32_t)(request->offset + request->window);
    if (request->same_row) {
        for (size_t i = 0; i < count; i++)
            starts[i] = (int32_t)(first + i * LANES) + 1;
        return;
    }
    for (size_t i = 0; i < count; i++)
        starts[i] = *lane_0_start = skip_below(cells, *lane_0_start, own[i * LANES].bits - reach_back);
#pragma GCC unroll 4
    for (int jump = LANES / 2; jump; jump /= 2)
        for (size_t i = 0; i < count; i++) {
            wide_int lowest = wide_load(own + i * LANES) - reach_back;
            // Step back by `jump` unless all partners there are below their windows. The negation makes a mask.
            starts[i] -= jump & -(wide_signs(wide_load(cells + starts[i] - jump) - lowest) != wide_first_lanes(LANES));
        }
}

// Returns the number of tiles that a vector needs from diagonal `start` on: they go on while some lane's partner is not
// past its window. The first `typical` are tested without a branch.
ALWAYS_INLINE uint32_t count_tiles(const bp_tile_request *request, uint32_t first, int32_t start, uint32_t typical)
{
    wide_int beyond = wide_load(request->own.cells + first) + (uint32_t)(request->window + 1 - request->offset);
    uint32_t lanes = wide_first_lanes(request->own.slots.end - request->own.slots.first - first);
    uint32_t tiles = 0;
    const bp_word *cells = request->partners.cells + start;
    for (size_t i = 0; i < typical; i++)
        tiles += any_lane_below(cells + i * BP_TILE_WIDTH, beyond, lanes);
    for (size_t i = typical; any_lane_below(cells + i * BP_TILE_WIDTH, beyond, lanes); i++)
        tiles++;
    return tiles;
}

// Writes `count` consecutive tiles, and returns the position after them. The typical number is written whether or not
// they are needed, which saves a branch.
static inline bp_tile *write_run(bp_tile *tiles, bp_tile tile, uint32_t count)
{
    for (uint32_t i = 0; i < TYPICAL_TILES; i++, tile.partner += BP_TILE_WIDTH)
        tiles[i] = tile;
    for (uint32_t i = TYPICAL_TILES; i < count; i++, tile.partner += BP_TILE_WIDTH)
        tiles[i] = tile;
    return tiles + count;
}

// Appends the tiles of one row pair: finds where each vector starts, counts its tiles, reserves them and writes them.
static bp_status list_tiles(const bp_tile_request *given, bp_worker *worker, bp_memory *memory)
{
    enum { VECTORS = 64 }; // handled in one round of the loop
    const bp_tile_request request = *given;
    const bp_tile_row *own = &request.own;
    const bp_tile_row *partners = &request.partners;
    int32_t last_cell = partners->cells[partners->slots.end - partners->slots.first - 1].fixed;
    // Only the balls from `first` up to `end` are within reach of any partner.
    uint32_t first = count_below(own, partners->cells[0].fixed + request.offset - request.window);
    uint32_t end = count_below(own, last_cell + request.offset + request.window + 1);
    if (first >= end)
        return BP_OK;
    int32_t lane_0_start = (int32_t)count_below(partners, own->cells[first].fixed - request.offset - request.window);

    while (first < end) {
        int32_t starts[VECTORS];
        uint32_t needed[VECTORS];
        size_t count = end - first < VECTORS * LANES ? (end - first + LANES - 1) / LANES : VECTORS;
        find_starts(&request, first, count, &lane_0_start, starts);
        size_t total = 0;
        for (size_t i = 0; i < count; i++)
            total += needed[i] =
                request.same_row ? count_tiles(&request, first + (uint32_t)i * LANES, starts[i], TYPICAL_IN_SAME_ROW)
                                 : count_tiles(&request, first + (uint32_t)i * LANES, starts[i], TYPICAL_TILES);
        if (worker->tiles.count + total > request.max_tiles)
            return BP_ERROR_LIMIT;
        if (!BP_LIST_RESERVE(memory, worker->tiles, total + TYPICAL_TILES))
            return BP_ERROR_MEMORY;
        bp_tile *tiles = worker->tiles.items + worker->tiles.count;
        worker->tiles.count += total;
        for (size_t i = 0; i < count; i++, first += LANES)
            tiles = write_run(tiles,
                              (bp_tile){own->slots.first + first, (int32_t)partners->slots.first + starts[i],
                                        (uint32_t)worker->row_pairs.count - 1},
                              needed[i]);
    }
    return BP_OK;
}

#endif
