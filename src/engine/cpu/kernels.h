// The loops that touch every ball. kernels/table.c is compiled once for each instruction set, and one is chosen at run
// time.
#ifndef BP_ENGINE_CPU_KERNELS_H
#define BP_ENGINE_CPU_KERNELS_H

#include "engine/cpu/state.h"

// A row's cells, in order, to be linked with another's. Both lists have BP_KEY_MARGIN guards at each end.
enum { BP_KEY_MARGIN = BP_MEMORY_MARGIN, BP_KEY_GUARD = 1 << 29 };

typedef struct bp_keys {
    const bp_word *cells;
    bp_span slots;
} bp_keys;

typedef struct bp_linking {
    bp_keys own, partners;
    int32_t offset; // added to the partners' cells
    int32_t window; // the greatest difference in cells at which two balls may meet
    bool same;      // a row and itself, in which a ball looks only ahead
    size_t most_tasks;
} bp_linking;

// All in units.
typedef struct bp_probing {
    const bp_level *level;
    bp_keys row;
    int32_t low, high; // of the row's balls, across the rows
    int32_t drift;     // the most by which two balls may close along either axis until the next sort
    bp_span larger;    // slots
    uint32_t image;
} bp_probing;

enum { BP_ROOM_RUN = 32 }; // balls that ask for their lines together

// How far a run of balls may go, in points, before they meet the nearest line and the second nearest.
typedef struct bp_gaps {
    _Alignas(64) float first[BP_ROOM_RUN];
    float second[BP_ROOM_RUN];
    float away_x[BP_ROOM_RUN], away_y[BP_ROOM_RUN]; // from the nearest, of any length
    float widest;                                   // no gap is taken to be more
    size_t lines;                                   // so far. The arrays hold nothing until there is one
} bp_gaps;

enum { BP_PRESSED_BLOCKS = 4 }; // of neighbours, that share the cost of adding to the tally

typedef struct bp_kernels {
    bp_simd simd;
    uint32_t lanes;

    void (*fly)(const bp_world *world, bp_span slots, bp_tally *tally);

    // Flies sorted balls of one level, sets their points, and raises *drift.
    void (*fly_sorted)(const bp_world *world, const bp_level *level, bp_span slots, uint32_t *drift, bp_tally *tally);

    // These two list every pair that overlaps, and a few that do not. `found` needs room for every pair tested.
    size_t (*search)(const bp_world *world, const bp_level *level, bp_worker *worker, bp_span tasks,
                     bp_candidate *found);
    size_t (*probe)(const bp_world *world, const bp_worker *worker, bp_span probes, bp_candidate *found);

    // Takes candidates whose balls are all the worker's own, and does what bp_pair_find does, but for a survey's least
    // depth. It loads the springs among them, and appends the impacts to those that wait. That list must have room.
    void (*confirm)(const bp_world *world, const bp_contact *contacts, size_t count, bp_worker *worker);

    // For neighbour_list.h. The first fills in all of a block but its slots. The last does what bp_pair_find and
    // bp_spring_press do for the springs of up to BP_PRESSED_BLOCKS, and sets a bit for each other pair that overlaps.
    void (*weigh_neighbours)(const bp_world *world, bp_neighbour_block *block);
    void (*copy_motions)(const bp_world *world, bp_span slots);
    void (*press)(const bp_world *world, const bp_neighbour_block *blocks, size_t count, uint64_t *others,
                  bp_worker *worker);

    // Does what bp_spring_apply does for the pressed balls in BP_PAIRS of the worker's slots of one level. Returns a
    // bit for each that it left to the rules.
    uint64_t (*move_pressed)(const bp_world *world, int level, uint32_t first, bp_worker *worker);

    // Resolves contacts that share no ball, under the rewind separation, and raises the worker's drift. With `finding`
    // it confirms them first. Returns a bit for each that it left to the rules, as it does any that is then a spring.
    uint64_t (*collide)(const bp_world *world, const bp_contact *contacts, size_t count, bool finding,
                        bp_worker *worker);

    // Appends the tasks for the worker's last link. Errors, with no message: MEMORY, and LIMIT for too many.
    bp_status (*link)(const bp_linking *linking, bp_worker *worker, bp_memory *memory);

    // Appends the probes of a row by one image of some larger balls. Errors, with no message: MEMORY.
    bp_status (*list_probes)(const bp_world *world, const bp_probing *probing, bp_worker *worker, bp_memory *memory);

    // The sort's simple loops. count_class takes the radii whose bits are in the size class that begins at `least`.
    bp_size_class (*count_class)(const bp_word *radii, size_t count, uint32_t least);
    void (*wrap)(const bp_world *world, bp_span slots);
    void (*bound)(const bp_word *values, size_t count, int32_t *low, int32_t *high);
    void (*number_cells)(const bp_level *level, const bp_word *positions, size_t count, bp_word *cells);
    void (*number_rows)(const bp_level *level, const bp_word *positions, size_t count, uint32_t base, bp_word *rows);
    void (*anchor)(const bp_world *world, const bp_level *level, bp_span slots);

    // Narrows the gaps of a run of balls to a segment and `margin` around it, all in units.
    void (*narrow_gaps)(const bp_world *world, const bp_level *level, bp_span slots, bp_vector from, bp_vector along,
                        double margin, bp_gaps *gaps);

    // With no gaps, any number of balls get rooms of the widest radius.
    void (*set_rooms)(const bp_grid *grid, bp_span slots, float widest, const bp_gaps *gaps);

    // Adds to the cells that the frame names, and touches no others.
    void (*bin)(const bp_world *world, const bp_binning *binning, const bp_bins_frame *frame, bp_span slots,
                void *cells);
} bp_kernels;

extern const bp_kernels bp_kernels_scalar, bp_kernels_avx2, bp_kernels_avx512, bp_kernels_neon, bp_kernels_wasm;

// NULL when this build or this processor lacks the set. AUTO gives the widest.
const bp_kernels *bp_kernels_for(bp_simd simd);

#endif
