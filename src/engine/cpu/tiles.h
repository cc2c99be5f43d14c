// The broadphase: finds the pairs of balls that may overlap, which are called candidates.
//
// The balls are stored row by row, and a slot is a ball's index (grid.h). Each sort writes down all pairs that could
// touch before the next sort, as a list of tiles. A tile stands for a block of pair tests that SIMD does well: one
// vector of balls in consecutive slots, each against the balls in BP_TILE_WIDTH consecutive slots of the same row or
// the next. With four lanes:
//
//   lane          0 1 2 3
//   the balls     a b c d    from slot `first` on
//   diagonal 0    p q r s    from slot `partner` on
//   diagonal 1    q r s t    one slot later
//   ...                      and so on, up to diagonal 7
//
// The substeps between sorts only run through the list, so they need no cells, no gathers, and hardly a branch that
// depends on where the balls are. Tiles pair balls of one level (the rows for one range of radii). A pair from two
// levels is covered by a cross tile, which tests one vector of smaller balls against one larger ball.
#ifndef BP_ENGINE_CPU_TILES_H
#define BP_ENGINE_CPU_TILES_H

#include "engine/cpu/state.h"

enum {
    BP_TILE_WIDTH = 8,
    BP_TILE_OVERREAD = 32,   // a bound on how many slots a tile reads beyond either end of its rows
    BP_ROW_PAIRS_PER_ROW = 5 // at most: a row with itself and one image, and with the next row and two images
};

// The two rows whose balls a tile pairs; they may be the same row. The first is called the own row, and the second
// holds the partners. A vector can run past the end of a row, so these bounds say which of a tile's pairs are meant.
typedef struct bp_tile_row_pair {
    uint32_t own_end; // the slot at which the first row ends
    bp_range partners;
    uint32_t image; // the periodic image of the partners
} bp_tile_row_pair;

typedef struct bp_tile {
    uint32_t first;    // the slot of lane 0
    int32_t partner;   // the slot that lane 0 is tested against first; may be before the row, or negative
    uint32_t row_pair; // an index in worker->row_pairs
} bp_tile;

typedef struct bp_cross_tile {
    uint32_t first;  // the slot of lane 0
    uint32_t larger; // the slot of the ball of a higher level
    uint16_t lanes;  // a bit for each lane that is within the row
    uint16_t image;  // the periodic image of the larger ball
} bp_cross_tile;

// The cell number of each ball in a row, ascending. So that searches need no test for the ends, BP_SENTINELS entries of
// -BP_SENTINEL_CELL come before the first, and as many of BP_SENTINEL_CELL after the last.
enum { BP_SENTINELS = BP_MEMORY_MARGIN, BP_SENTINEL_CELL = 1 << 29 };

typedef struct bp_tile_row {
    const bp_word *cells;
    bp_range slots;
} bp_tile_row;

// The arguments of the list_tiles kernel.
typedef struct bp_tile_request {
    bp_tile_row own, partners;
    int32_t offset; // added to the partners' cells, for a periodic image
    int32_t window; // the greatest difference in cells at which two balls may touch
    bool same_row;  // each ball is paired only with those in later slots
    size_t max_tiles;
} bp_tile_request;

// The arguments of the list_cross_tiles kernel. Lengths are in position units.
typedef struct bp_cross_tile_request {
    const bp_level *level;
    bp_tile_row row;   // of the smaller balls
    int32_t low, high; // the extent of their centres across the row
    int32_t drift;     // how much nearer two such balls may get along an axis before the next sort
    bp_range larger;   // the slots of the larger balls to try
    uint32_t image;    // their periodic image
} bp_cross_tile_request;

// Lists a worker's tiles after a sort, and sets the coarse positions (grid.h) and clearance circles (clearance.h) of
// its balls. `context` is the world. A failure is recorded in the grid.
void bp_tiles_list(void *context, int thread);

// Receives a batch of candidates, which lie just past the end of worker->candidates. Returns false to abandon the
// substep, having recorded the reason in the grid.
typedef bool bp_candidate_handler(bp_world *world, bp_worker *worker, bp_candidate *found, size_t count);

// These three test a range of the worker's tiles of one level, a range of its cross tiles, or all of both, and pass the
// candidates to `handle`. They return false if the substep has failed.
bool bp_tiles_test(bp_world *world, bp_worker *worker, int level, bp_range tiles, bp_candidate_handler *handle);
bool bp_tiles_test_cross(bp_world *world, bp_worker *worker, bp_range tiles, bp_candidate_handler *handle);
bool bp_tiles_test_all(bp_world *world, bp_worker *worker, bp_candidate_handler *handle);

#endif
