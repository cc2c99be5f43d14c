// All that the CPU back end keeps between passes (threads.h): the grid (grid.h), and a worker for each thread.
//
// A worker owns a band of consecutive rows on each level of the grid, and so the balls in them. It also holds the
// thread's lists and scratch space, so that threads never append to a shared list. The types of the lists' items are
// defined by the modules that use them.
#ifndef BP_ENGINE_CPU_STATE_H
#define BP_ENGINE_CPU_STATE_H

#include "engine/cpu/grid.h"
#include "engine/cpu/threads.h"

// The most contacts that a kernel takes at once, so that a uint64_t has a bit for each.
enum { BP_BATCH_SIZE = 64 };

// A bounding rectangle in position units, ends included.
typedef struct bp_bounds {
    int32_t low[2], high[2];
} bp_bounds;

// A pair that the broadphase has found to be near. The first ball belongs to the worker that found the pair.
typedef struct bp_candidate {
    bp_contact contact;
    uint32_t image; // the periodic image of the second ball that was near: see bp_grid_image
} bp_candidate;

// The next block to prefetch while tiles are tested: see kernels/tile_test.h.
typedef struct bp_prefetch {
    uint32_t slot, array_pair;
} bp_prefetch;

typedef struct bp_worker { // NOLINT(clang-analyzer-optin.performance.Padding): members are grouped by their use
    _Alignas(64) bp_tally tally;
    bp_range rows[BP_MAX_LEVELS], slots[BP_MAX_LEVELS], level_tiles[BP_MAX_LEVELS]; // what it owns on each level
    bp_range private_slots; // the slots of level 0 that no other worker or rank can find in a contact

    // The broadphase: see tiles.h.
    BP_LIST(struct bp_tile_row_pair) row_pairs;
    BP_LIST(struct bp_tile) tiles;
    BP_LIST(struct bp_cross_tile) cross_tiles;
    uint64_t pair_tests; // the pairs in both lists of tiles
    bp_prefetch prefetch;

    uint32_t drift[BP_MAX_LEVELS];       // see drift.h; in coarse units
    bool drift_overflowed;               // a ball has moved too far for coarse positions to measure
    double fly_seconds, resolve_seconds; // time that the pass which finds contacts spent on other work
    uint64_t vector_contacts;            // how many contacts the SIMD kernel resolved in this substep

    // The narrowphase: see narrowphase.h.
    BP_LIST(bp_candidate) candidates; // not yet known to be isolated or not
    bp_range counted;                 // the private slots whose candidate counts have not been cleared
    bp_impacts impacts;               // between two of the worker's balls, for the resolve pass
    bp_impacts crossing;              // impacts whose second ball is another worker's

    // The resolve pass: see resolve.h.
    bp_impact_queue queue;
    bp_impacts deferred_behind;         // impacts deferred to the border with the previous worker
    bp_impacts deferred_ahead;          // impacts deferred to the border with the next worker, or to both borders
    BP_LIST(bp_contact) deferred_balls; // the worker's own balls in each deferred impact
    bool needs_serial;                  // its borders cannot be resolved independently
    atomic_int arrivals;                // how many of the two workers at the border ahead have finished
    bp_impacts border_impacts;          // of the borders that this worker is to resolve

    // The neighbour list: see neighbour_list.h.
    BP_LIST(struct bp_neighbour_block) neighbours;
    size_t neighbour_count;                    // the pairs in those blocks
    BP_LIST(bp_candidate) crossing_neighbours; // pairs whose second ball is another worker's
    uint64_t edits_seen;                       // grid.unsorted.edits when both lists were last free of unsorted balls

    // Spring impulses: see impulses.h.
    bool has_impulses;
    BP_LIST(struct bp_sent_impulse) sent_impulses;

    // Scratch space for tuning.c, sort.c and tiles.c.
    bp_bounds bounds;                       // of the thread's share of the balls
    bp_radius_stats classes[BP_MAX_LEVELS]; // of the same balls, by size class
    bp_spatial_hash hash;
    BP_LIST(bp_word) row_counts, cell_counts, cells[2];
} bp_worker;

typedef struct bp_cpu {
    const struct bp_kernels *kernels;
    bp_threads threads;
    bp_worker *workers;    // one for each thread
    int last_thread_count; // the number of threads that ran the last substep, or 0 before the first
    bp_grid grid;
    const struct bp_slab *slab; // NULL unless ranks share the world: see slab.h
    bool clearances_valid;      // in a substep that sorts: the flight may still use the last sort's clearance circles
    bool split_sizes;           // see bp_cpu_split_sizes
    int32_t overhang;           // how far any rank's ball may stray from its slab between sorts, in position units
    uint64_t vector_contacts;   // the workers' total since the world was made or loaded
} bp_cpu;

static inline bool bp_worker_owns(const bp_worker *worker, const bp_grid *grid, uint32_t slot)
{
    return bp_range_has(worker->slots[bp_grid_level_of(grid, slot)], slot);
}

// Returns a thread's share of the slots, for work that need not be divided by rows.
static inline bp_range bp_cpu_share(const bp_world *world, int thread)
{
    return (bp_range){(uint32_t)bp_threads_share_start(&world->cpu->threads, world->store.count, thread),
                      (uint32_t)bp_threads_share_start(&world->cpu->threads, world->store.count, thread + 1)};
}

// Runs one pass: calls a function on every thread with the world as its context, and waits for all to return.
static inline void bp_cpu_run(bp_world *world, bp_phase phase, bp_thread_function *function)
{
    bp_threads_run(&world->cpu->threads, phase, function, world);
}

// Records that the substep has failed for lack of memory. Returns false, for the caller to return in turn.
static inline bool bp_cpu_out_of_memory(const bp_world *world)
{
    world->cpu->grid.out_of_memory = true;
    return false;
}

#endif
