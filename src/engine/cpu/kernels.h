// The table of SIMD kernels: the loops that touch every ball or every pair. Each kernel is written once, in kernels/,
// and compiled for each instruction set; one table is chosen at run time.
//
// A kernel that moves balls gives the same bits as the scalar rules, which are the plain C physics in engine/rules/. It
// handles only the common case, and leaves any other ball or contact unchanged, for the caller to pass to those rules.
// grid.h defines levels and coarse positions, tiles.h tiles, and narrowphase.h candidates, springs and impacts.
#ifndef BP_ENGINE_CPU_KERNELS_H
#define BP_ENGINE_CPU_KERNELS_H

#include "engine/cpu/state.h"

struct bp_cross_tile_request;
struct bp_line_distances;
struct bp_tile_request;

// One call takes up to this many blocks of a neighbour list, so that they share the cost of updating the statistics.
enum { BP_SPRING_BLOCKS = 4 };

typedef struct bp_kernels {
    bp_simd simd;
    uint32_t lanes; // the 32-bit values in a vector

    // ---- kernels/fly.h

    // Moves balls through the substep's flight, with no use of the grid.
    void (*fly)(const bp_world *world, bp_range slots, bp_tally *tally);

    // Does the same for sorted balls of one level, and also sets their coarse positions and raises *drift (drift.h).
    void (*fly_sorted)(const bp_world *world, const bp_level *level, bp_range slots, uint32_t *drift, bp_tally *tally);

    // ---- kernels/tile_list.h, tile_test.h and cross_tiles.h

    // Each appends tiles to the worker's list; list_tiles does so for the last of worker->row_pairs. They set no
    // message, and fail with BP_ERROR_MEMORY. list_tiles returns BP_ERROR_LIMIT for more than request->max_tiles.
    bp_status (*list_tiles)(const struct bp_tile_request *request, bp_worker *worker, bp_memory *memory);
    bp_status (*list_cross_tiles)(const bp_world *world, const struct bp_cross_tile_request *request, bp_worker *worker,
                                  bp_memory *memory);

    // Each tests a range of the worker's tiles, writes to `found` every pair that overlaps and a few that do not, and
    // returns their number. `found` needs capacity for every pair tested.
    size_t (*test_tiles)(const bp_world *world, const bp_level *level, bp_worker *worker, bp_range tiles,
                         bp_candidate *found);
    size_t (*test_cross_tiles)(const bp_world *world, const bp_worker *worker, bp_range tiles, bp_candidate *found);

    // ---- kernels/collide.h. Both take from 1 to BP_BATCH_SIZE pairs.

    // Tests candidates exactly, and counts those that overlap in the worker's tally. The worker must own all their
    // balls. Adds the springs' impulses to their balls, and appends the impacts to worker->impacts, which must have the
    // capacity.
    void (*confirm)(const bp_world *world, const bp_contact *contacts, size_t count, bp_worker *worker);

    // Resolves contacts that share no ball, and raises the worker's drift. With `confirming` they are only candidates,
    // whose overlaps it tallies first. Returns a bit for each overlapping pair that it left to the scalar rules.
    uint64_t (*collide)(const bp_world *world, const bp_contact *contacts, size_t count, bool confirming,
                        bp_worker *worker);

    // ---- kernels/springs.h

    // Fills in the rest of a block whose slots are set.
    void (*prepare_neighbours)(const bp_world *world, struct bp_neighbour_block *block);

    // Copies balls into grid.packed_balls.
    void (*pack_balls)(const bp_world *world, bp_range slots);

    // Tallies the springs in up to BP_SPRING_BLOCKS blocks, and adds their impulses to their balls. Sets a bit of
    // impacts[block] for each other pair that overlaps.
    void (*compute_springs)(const bp_world *world, const struct bp_neighbour_block *blocks, size_t count,
                            uint64_t *impacts, bp_worker *worker);

    // Applies the summed impulses to the BP_BATCH_SIZE balls from slot `first` on, which the worker must own on one
    // level. Returns a bit for each ball with an impulse that it left to the scalar rules.
    uint64_t (*apply_impulses)(const bp_world *world, int level, uint32_t first, bp_worker *worker);

    // ---- kernels/sort.h

    // Brings the balls that have drifted over a periodic edge back into the box.
    void (*wrap)(const bp_world *world, bp_range slots);

    // Widens the interval from *low to *high to hold all the values.
    void (*extend_interval)(const bp_word *values, size_t count, int32_t *low, int32_t *high);

    // Counts the radii in the size class whose smallest float has the bits `class_start`.
    bp_radius_stats (*count_class)(const bp_word *radii, size_t count, uint32_t class_start);

    // For each position, the first writes its bp_grid_cell_at, and the second writes `base` plus its bp_grid_row_at.
    void (*cells_at)(const bp_level *level, const bp_word *positions, size_t count, bp_word *cells);
    void (*rows_at)(const bp_level *level, const bp_word *positions, size_t count, uint32_t base, bp_word *rows);

    // Sets grid.coarse, grid.coarse_at_sort and, on a mixed level, grid.coarse_radii.
    void (*set_coarse)(const bp_world *world, const bp_level *level, bp_range slots);

    // ---- kernels/walls.h

    // Updates `distances` (clearance.h) with one more line of an obstacle, which runs from `from` to `from + along`.
    // The balls' edges must stay `margin` away from the line. All three are in position units.
    void (*measure_line)(const bp_world *world, const bp_level *level, bp_range slots, bp_vector from, bp_vector along,
                         double margin, struct bp_line_distances *distances);

    // Sets grid.clearances for a run of balls. If `distances` is NULL, any number of balls get the largest circle.
    void (*set_clearances)(const bp_grid *grid, bp_range slots, float max_radius,
                           const struct bp_line_distances *distances);

    // ---- kernels/bin.h

    // Adds balls to the range of cells that `bins` selects (measure/bins.h), and touches no other cells.
    void (*bin)(const bp_world *world, const bp_binning *binning, const bp_bins_grid *bins, bp_range slots,
                void *cells);
} bp_kernels;

extern const bp_kernels bp_kernels_scalar, bp_kernels_avx2, bp_kernels_avx512, bp_kernels_neon, bp_kernels_wasm;

// Returns the table for an instruction set, or NULL if this build or this processor lacks it. BP_SIMD_AUTO gives the
// widest that is available.
const bp_kernels *bp_kernels_for(bp_simd simd);

// Widens `bounds` to hold the centres of some balls.
static inline void bp_kernels_extend_bounds(const bp_kernels *kernels, const bp_store *store, bp_range slots,
                                            bp_bounds *bounds)
{
    for (int axis = 0; axis < 2; axis++)
        kernels->extend_interval(bp_store_positions(store, axis) + slots.first, slots.end - slots.first,
                                 &bounds->low[axis], &bounds->high[axis]);
}

#endif
