// The inner loop of the broadphase: tests the tiles of cpu/tiles.h, and lists the candidates (pairs that may overlap).
//
// The test may list a pair that does not overlap, since the narrowphase checks each one exactly, but it must never miss
// a pair that does. That lets it use coarse positions (cpu/grid.h), which hold x and y in 16 bits each: one subtraction
// and one multiply-add give a whole vector of squared distances. Coarse positions wrap round, which can only make
// distant balls look near. A hit is a pair that passes the test.
#ifndef BP_ENGINE_CPU_KERNELS_TILE_TEST_H
#define BP_ENGINE_CPU_KERNELS_TILE_TEST_H

#include "engine/cpu/kernels.h"
#include "engine/cpu/simd/wide.h"
#include "engine/cpu/tiles.h"

// Returns a bit for each lane that is within reach of its partner on any of `diagonals` diagonals from slot `partner`
// on. If radii differ, the reach is the sum of `radius` and an entry of `all_radii`. Otherwise `all_radii` is NULL,
// `radius` is ignored (callers pass any vector), and `reach_squared` serves for all.
ALWAYS_INLINE uint32_t near_lanes(wide_int coarse, wide_int radius, const bp_word *all_coarse, const bp_word *all_radii,
                                  ptrdiff_t partner, int diagonals, uint32_t reach_squared)
{
    wide_int nearest = {0}; // With `all_radii` its sign bits collect the hits. Otherwise it is the least square.
#pragma GCC unroll 8
    for (int diagonal = 0; diagonal < diagonals; diagonal++) {
        wide_int squared =
            wide_coarse_length_squared(wide_coarse_subtract(coarse, wide_load_shifted(all_coarse + partner, diagonal)));
        if (all_radii)
            nearest |= squared - wide_coarse_length_squared(radius + wide_load_shifted(all_radii + partner, diagonal));
        else
            nearest = diagonal ? wide_min(nearest, squared) : squared;
    }
    return wide_signs(all_radii ? nearest : nearest - reach_squared);
}

// Appends the candidates of one lane of a tile, which has at least one hit, and returns the new end of `found`. Pairs
// that lie outside the tile's rows are dropped. `offset` is the displacement of the partners' periodic image.
ALWAYS_INLINE bp_candidate *list_lane(const bp_word *all_coarse, const bp_word *all_radii, uint32_t reach_squared,
                                      uint32_t offset, const bp_tile *tile, const bp_tile_row_pair *rows, int lane,
                                      bp_candidate *found)
{
    uint32_t slot = tile->first + (uint32_t)lane;
    wide_int coarse = wide_coarse_subtract(wide_splat(all_coarse[slot].bits), wide_splat(offset));
    wide_int radius = all_radii ? wide_splat(all_radii[slot].bits) : coarse;
    uint32_t diagonals = 0;
    for (int diagonal = 0; diagonal < BP_TILE_WIDTH; diagonal += LANES)
        diagonals |=
            near_lanes(coarse, radius, all_coarse, all_radii, tile->partner + lane + diagonal, 1, reach_squared)
            << diagonal;
    diagonals &= (1U << BP_TILE_WIDTH) - 1;
    do {
        uint32_t partner = (uint32_t)(tile->partner + lane + __builtin_ctz(diagonals));
        if (__builtin_expect(slot < rows->own_end && bp_range_has(rows->partners, partner), 1))
            *found++ = (bp_candidate){{slot, partner}, rows->image};
    } while ((diagonals &= diagonals - 1));
    return found;
}

// Returns a word with its lowest `count` bits set. `count` is clamped to between 0 and 31.
static inline uint32_t bits_below(int64_t count)
{
    return (1U << (count < 0 ? 0 : count > 31 ? 31 : count)) - 1;
}

// Tests one tile and appends its candidates. This version is for building a neighbour list, when most lanes have hits.
// It keeps a bit for each pair, at diagonal * LANES + lane, so that listing them needs no inner loop.
ALWAYS_INLINE bp_candidate *list_tile(const bp_word *all_coarse, const bp_word *all_radii, uint32_t reach_squared,
                                      uint32_t offset, bp_tile tile, bp_tile_row_pair rows, bp_candidate *found)
{
    enum { AT_ONCE = 64 / LANES < BP_TILE_WIDTH ? 64 / LANES : BP_TILE_WIDTH }; // the diagonals that fit in 64 bits
    wide_int coarse = wide_coarse_subtract(wide_load(all_coarse + tile.first), wide_splat(offset));
    wide_int radius = all_radii ? wide_load(all_radii + tile.first) : coarse;
    // These two have a bit for each slot, from the tile's first ball and first partner on, that is within its row.
    uint32_t own = wide_first_lanes(rows.own_end - tile.first);
    uint32_t partners = bits_below((int64_t)rows.partners.end - tile.partner) &
                        ~bits_below((int64_t)rows.partners.first - tile.partner);
    for (int first = 0; first < BP_TILE_WIDTH; first += AT_ONCE, tile.partner += AT_ONCE) {
        uint64_t pairs = 0;
#pragma GCC unroll 8
        for (int diagonal = 0; diagonal < AT_ONCE; diagonal++, partners >>= 1)
            pairs |= (uint64_t)(near_lanes(coarse, radius, all_coarse, all_radii, tile.partner + diagonal, 1,
                                           reach_squared) &
                                own & partners)
                     << diagonal * LANES;
        for (; pairs; pairs &= pairs - 1) {
            uint32_t bit = (uint32_t)__builtin_ctzll(pairs);
            *found++ = (bp_candidate){{tile.first + bit % LANES, (uint32_t)tile.partner + bit % LANES + bit / LANES},
                                      rows.image};
        }
    }
    return found;
}

// The number of tiles that are tested before their hits are listed: one for each bit of a uint64_t.
enum { GROUP = 64 };

// Returns a bit for each of `count` words that is not zero. They must be below 2^31, so that negating sets the sign.
static inline uint64_t nonzero_bits(const uint32_t *words, size_t count)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i += LANES)
        bits |= (uint64_t)(wide_signs(-wide_load(words + i)) & wide_first_lanes((uint32_t)(count - i))) << i;
    return bits;
}

// Removes the lowest lane from the bit set lanes[index] and returns it. If no lane remains, clears that tile's bit in
// *hits. A loop over one tile's lanes would be mispredicted, so hits are listed in rounds, each of which takes one lane
// from every tile that still has any.
static inline int take_lane(uint32_t *lanes, int index, uint64_t *hits)
{
    int lane = __builtin_ctz(lanes[index]);
    lanes[index] &= lanes[index] - 1;
    *hits ^= (uint64_t)(lanes[index] == 0) << index;
    return lane;
}

// Testing tiles leaves the memory bus idle, so each group of tiles also prefetches a block of two arrays for the balls
// that will move next. That makes the default scene with 1M balls 12% faster. This function returns the two blocks,
// each of one vector for each tile, and advances to the next pair of arrays.
static inline void next_prefetch(const bp_world *world, bp_prefetch *prefetch, const bp_word *blocks[2])
{
    const bp_grid *grid = &world->cpu->grid;
    const bp_store *store = &world->store;
    const bp_word *arrays[][2] = {{bp_store_positions(store, 0), bp_store_velocities(store, 0)},
                                  {bp_store_positions(store, 1), bp_store_velocities(store, 1)},
                                  {grid->coarse, grid->coarse_at_sort},
                                  {grid->clearances, grid->clearances}};
    size_t slot = prefetch->slot + GROUP * LANES <= grid->capacity ? prefetch->slot : 0;
    blocks[0] = arrays[prefetch->array_pair][0] + slot;
    blocks[1] = arrays[prefetch->array_pair][1] + slot;
    // The fourth pair of arrays exists only in a world with obstacles.
    if (++prefetch->array_pair == 3U + (grid->clearances != NULL))
        *prefetch = (bp_prefetch){prefetch->slot + GROUP * LANES, 0};
}

// Tests each group of tiles without a branch, then goes back to list the pairs of the tiles that had a hit.
ALWAYS_INLINE bp_candidate *test_range(const bp_world *world, const bp_level *level, bp_worker *worker, bp_range range,
                                       const bp_word *all_radii, bool periodic, bp_candidate *found)
{
    const bp_grid *grid = &world->cpu->grid;
    const bp_word *all_coarse = grid->coarse;
    const bp_tile_row_pair *row_pairs = worker->row_pairs.items;
    const uint32_t reach_squared = level->reach_squared;
    if (grid->has_neighbour_list) {
        for (const bp_tile *tile = worker->tiles.items + range.first; tile < worker->tiles.items + range.end; tile++)
            found =
                list_tile(all_coarse, all_radii, reach_squared, level->image_offsets[row_pairs[tile->row_pair].image],
                          *tile, row_pairs[tile->row_pair], found);
        return found;
    }
    for (uint32_t first = range.first; first < range.end; first += GROUP) {
        const bp_tile *tiles = worker->tiles.items + first;
        size_t count = range.end - first < GROUP ? range.end - first : GROUP;
        uint32_t lanes[GROUP]; // for each tile, the lanes that had a hit
        const bp_word *blocks[2];
        next_prefetch(world, &worker->prefetch, blocks);
        for (size_t i = 0; i < count; i++) {
            __builtin_prefetch(blocks[0] + i * LANES, 0, 2);
            __builtin_prefetch(blocks[1] + i * LANES, 0, 2);
            wide_int coarse = wide_load(all_coarse + tiles[i].first);
            wide_int radius = all_radii ? wide_load(all_radii + tiles[i].first) : coarse;
            if (periodic)
                coarse =
                    wide_coarse_subtract(coarse, wide_splat(level->image_offsets[row_pairs[tiles[i].row_pair].image]));
            lanes[i] =
                near_lanes(coarse, radius, all_coarse, all_radii, tiles[i].partner, BP_TILE_WIDTH, reach_squared);
        }
        for (uint64_t hits = nonzero_bits(lanes, count); hits;)
            for (uint64_t remaining = hits; remaining; remaining &= remaining - 1) {
                int i = __builtin_ctzll(remaining);
                const bp_tile_row_pair *rows = &row_pairs[tiles[i].row_pair];
                int lane = take_lane(lanes, i, &hits);
                found = list_lane(all_coarse, all_radii, reach_squared,
                                  periodic ? level->image_offsets[rows->image] : 0, &tiles[i], rows, lane, found);
            }
    }
    return found;
}

// The three calls compile test_range separately for mixed radii, and for equal radii with and without periodic images.
static size_t test_tiles(const bp_world *world, const bp_level *level, bp_worker *worker, bp_range tiles,
                         bp_candidate *found)
{
    const bp_word *all_radii = world->cpu->grid.coarse_radii;
    bool periodic = bp_box_is_periodic(&world->box);
    if (level->mixed && all_radii)
        return (size_t)(test_range(world, level, worker, tiles, all_radii, periodic, found) - found);
    return (size_t)((periodic ? test_range(world, level, worker, tiles, NULL, true, found)
                              : test_range(world, level, worker, tiles, NULL, false, found)) -
                    found);
}

#endif
