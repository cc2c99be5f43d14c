// The broadphase: balls kept in the order of a uniform grid, and a list of the places where they may meet.
//
// Balls are stored level by level (a level is a range of sizes), then row by row, then cell by cell along the row. A
// row is a diameter and a skin tall. Until some ball has drifted half a skin from where it was sorted, a ball can
// therefore meet only its neighbours in storage, and a run of the next row:
//
//   next row    . . . o o o o o o o o o o o o o o o . . .
//   this row    . . . . . . [a a a a a a a a] o o o o . .      one vector of balls, and all that they can reach
//
// Each sort writes those runs down as tasks. A task holds one vector of balls against the vector that starts at some
// slot, and against the seven that start one slot later each. The substeps until the next sort only play the list: no
// cells, no gathers, and no branch that depends on the crowd.
//
// Each thread is a worker, and owns a stretch of rows. Rows run along the shorter side of the occupied region, so that
// there are enough to share.
#ifndef BP_ENGINE_CPU_GRID_H
#define BP_ENGINE_CPU_GRID_H

#include "engine/contacts.h"
#include "engine/cpu/sparse.h"
#include "engine/rules/spring.h"

#include <stdlib.h>

enum {
    BP_MAX_LEVELS = 22,     // and size classes, each of which spans a factor of two: radii span at most 2^20
    BP_CLASS_BITS = 23,     // of a float, that do not bear on its class
    BP_SHIFTS = 8,          // in a task
    BP_PAIRS = 64,          // the most contacts that a kernel takes at once
    BP_BATCH = 256,         // the most tasks searched in one call
    BP_OLDEST_SORT = 256,   // substeps, after which the skin is chosen anew
    BP_CELLS = 4,           // along a row, in the length of its height
    BP_LINKS_PER_ROW = 5,   // at most, as in a periodic box
    BP_IMAGES = 9,          // of a periodic box: see bp_grid_image
    BP_ROOM_SIZE = 31,      // the bits of a room that stand for its size
    BP_ROOM_LEFT = 1 << 16, // the bit that says that its ball is outside
    BP_ROOM_SLACK = 20,     // points that it gives up to make up for those, and for the cutting
    BP_OVERREAD = 32        // how many slots a task may read beyond the rows that it links
};

#define BP_LEAST_SKIN (1.0 / 16) // in diameters

typedef struct bp_span {
    uint32_t first, last; // last is one past the end
} bp_span;

typedef struct bp_bounds {
    int32_t low[2], high[2];
} bp_bounds;

typedef struct bp_size_class {
    size_t count;
    float smallest, largest; // radii
} bp_size_class;

static inline bool bp_size_class_is_mixed(bp_size_class balls)
{
    return balls.largest > 1.01F * balls.smallest;
}

typedef struct bp_level {
    bp_size_class balls;
    uint32_t inverse;  // 2^40 over the height of a row
    int32_t allowance; // how far a ball may drift along either axis, in units
    uint32_t last_row; // in a periodic box it takes the remainder
    uint32_t first_row, first_bin;
    bp_span rows, slots;

    // The first test is made on points: both coordinates, cut to 16 bits each, in one word.
    int shift;
    bool mixed;                  // whether radii differ
    float margin;                // what a radius gains in units, in the search for a neighbour list
    float slack;                 // what a radius gains in points, to make up for the cutting
    uint32_t limit;              // unless mixed: the square of a diameter with its slack
    uint32_t offsets[BP_IMAGES]; // the point by which each image is displaced
} bp_level;

typedef struct bp_row {
    uint32_t first;               // slot; the next row's is this one's end
    uint32_t number;              // from the box's corner
    uint32_t task_end, probe_end; // in its worker's lists
} bp_row;

// Two rows, or one and itself. Vectors spill over the ends of rows, and the link says which lanes were meant.
typedef struct bp_link {
    uint32_t last;
    bp_span partners;
    uint32_t image;
} bp_link;

typedef struct bp_task {
    uint32_t first;  // lane 0's slot
    int32_t partner; // the slot that lane 0 meets first; may be before the row, and before slot 0
    uint32_t link;
} bp_task;

// A vector of balls against one of a higher level.
typedef struct bp_probe {
    uint32_t first; // lane 0's slot
    uint32_t larger;
    uint16_t lanes; // a bit for each that is in the row
    uint16_t image;
} bp_probe;

typedef struct bp_candidate {
    bp_contact contact;
    uint32_t image;
} bp_candidate;

typedef BP_LIST(bp_word) bp_words;

// A block of a neighbour list: pairs of a worker's own balls, each with its bp_gap.reach and its bp_spring_pair.
typedef struct bp_neighbour_block {
    uint32_t first[BP_PAIRS], second[BP_PAIRS];
    double reach[BP_PAIRS];
    float smaller[BP_PAIRS], first_share[BP_PAIRS], second_share[BP_PAIRS], mass[BP_PAIRS];
} bp_neighbour_block;

// A ball's x, y, vx and vy, side by side so that one load fetches them. Its vx is NaN unless it is bedded.
typedef struct bp_motion {
    uint32_t words[4];
} bp_motion;

// A load for a ball that its finder may not own.
typedef struct bp_handed_load {
    bp_impulse load;
    uint32_t slot;
} bp_handed_load;

// The search leaves memory idle, so meanwhile it prefetches the slots that will be flown next: a block of two columns
// for each group of tasks. That makes the gas of 1M balls 12% faster.
typedef struct bp_prefetch {
    uint32_t slot, turn;
} bp_prefetch;

// One thread's share of the world, and all that it writes to besides its balls.
typedef struct bp_worker { // NOLINT(clang-analyzer-optin.performance.Padding): fields are grouped by their use
    _Alignas(64) bp_tally tally;
    bp_span rows[BP_MAX_LEVELS], slots[BP_MAX_LEVELS], level_tasks[BP_MAX_LEVELS];
    bp_span inner; // the slots of level 0 that no other worker touches
    BP_LIST(bp_link) links;
    BP_LIST(bp_task) tasks;
    BP_LIST(bp_probe) probes;
    uint64_t tests; // of pairs, in one playing of the tasks and probes

    bp_prefetch prefetch;
    uint32_t drift[BP_MAX_LEVELS]; // the farthest that a ball is from where it was sorted, in points
    bool jumped;                   // one went too far to measure that way
    double flying, resolving;      // seconds, within the sweep
    uint64_t vector_contacts;      // resolved by the kernel in this substep

    // See admit.h.
    BP_LIST(bp_candidate) open; // found, while other candidates of their balls may not be
    bp_span counted;            // the inner slots whose counts have not been cleared
    bp_impacts waiting;         // until all workers have swept
    bp_impacts crossing;        // likewise, but their second ball is another worker's

    // See resolve.h.
    bp_queue queue;
    bp_impacts behind, ahead; // deferred to the border with the worker before, or after. `ahead` also has those of both
    BP_LIST(bp_contact) held; // this worker's balls in the deferred impacts
    bool tangled;
    atomic_int arrivals; // at the border ahead, by this worker and the next
    bp_impacts borders;  // deferred impacts that this worker has taken on

    // See neighbour_list.h.
    BP_LIST(bp_neighbour_block) neighbours;
    size_t neighbour_count;        // pairs in those blocks
    BP_LIST(bp_candidate) foreign; // neighbours whose second ball is another worker's
    uint64_t edits_seen;           // bp_strays.edits, when the strays were last dropped from both

    // See loads.h.
    bool pressing; // some of its balls have springs
    BP_LIST(bp_handed_load) handed;

    // For the sort.
    bp_bounds bounds;
    bp_size_class classes[BP_MAX_LEVELS];
    bp_sparse sparse;
    bp_words bins, counts, keys[2];
} bp_worker;

enum { BP_MOST_STRAYS = 256, BP_SIEVE_WORDS = 256 };

// The balls that are out of order: see strays.h.
typedef struct bp_strays {
    uint32_t slots[BP_MOST_STRAYS]; // ascending
    size_t count;
    uint64_t edits;                 // how often a ball has become one, or has been removed
    uint64_t sieve[BP_SIEVE_WORDS]; // a slot whose low bits pick a 0 here is not among them
    BP_LIST(bp_contact) pairs;      // that may overlap after this substep's flight, each with a stray first
} bp_strays;

// How many strays lie before a slot.
static inline size_t bp_strays_place(const bp_strays *strays, uint32_t slot)
{
    size_t place = 0;
    for (size_t count = strays->count; count; count /= 2)
        place += strays->slots[place + count / 2] < slot ? count - count / 2 : 0;
    return place;
}

typedef struct bp_grid {
    atomic_bool out_of_memory, too_deep; // why some thread had to give up in this substep
    bool sorted, hashed;
    bool listed; // there is a neighbour list
    int along;   // the axis that rows run along
    int level_count, main_level;
    bp_level levels[BP_MAX_LEVELS];
    int32_t least_allowance;
    uint8_t level_of_class[BP_MAX_LEVELS];
    int most_classes;     // in a level, or 0 for as many as levels.c allows: see bp_levels_review
    double usual_area;    // that the balls would fill at a usual packing, in square units
    BP_LIST(bp_row) rows; // those with balls in them, and one more to end the last
    bp_sparse sparse;     // of rows
    size_t bin_count;
    bp_strays strays;

    // By slot. The sort borrows the first two, and they trade places with the store's columns.
    bp_word *points;
    bp_word *anchors;    // the points as they were when sorted
    bp_word *reaches;    // radii in points, if any level is mixed
    bp_word *rooms;      // if there are obstacles: see rooms.h
    uint8_t *candidates; // see admit.h
    uint8_t *holds;      // see resolve.h
    bp_impulse *loads;   // these two only in a world that may have springs: see loads.h
    uint8_t *pressed;
    bp_motion *motions; // likewise, with a spare one at the end: see neighbour_list.h
    size_t capacity;

    double skin;           // in units, or 0 if it is yet to be chosen
    double flight;         // the farthest that a ball may fly in the latest substep, in units
    size_t balls;          // at the last sort
    double odometer;       // of the walls, likewise
    uint32_t age;          // substeps since
    uint64_t listed_tests; // of pairs, in each substep until the next sort
    uint64_t springs;      // in the last substep
    uint64_t sorts;
} bp_grid;

static inline bool bp_grid_has_failed(const bp_grid *grid)
{
    return grid->out_of_memory || grid->too_deep;
}

// Numbers the copy of the box that lies x and y periods away.
static inline uint32_t bp_grid_image(int x, int y)
{
    return (uint32_t)(x + 1 + 3 * (y + 1));
}

static inline int bp_grid_periods(uint32_t image, int axis)
{
    return (int)(axis ? image / 3 : image % 3) - 1;
}

static inline uint32_t bp_grid_point(int32_t x, int32_t y, int shift)
{
    return ((uint32_t)x >> shift & 0xffffU) | (uint32_t)y >> shift << 16;
}

// How far apart two points are, along the axis on which they are farther.
static inline uint32_t bp_grid_drift(uint32_t point, uint32_t anchor)
{
    int x = abs((int16_t)(point - anchor));
    int y = abs((int16_t)((point >> 16) - (anchor >> 16)));
    return (uint32_t)(x > y ? x : y);
}

// After the rules have moved a ball to a point: see rooms.h.
static inline void bp_grid_check_room(const bp_grid *grid, uint32_t slot, uint32_t point, bool jumped)
{
    uint32_t room = grid->rooms[slot].bits & ~(uint32_t)BP_ROOM_LEFT;
    int64_t x = (int16_t)(point - room);
    int64_t y = (int16_t)((point >> 16) - (room >> 16));
    room |= x * x + y * y >= (1U << (room & BP_ROOM_SIZE)) - 1 ? BP_ROOM_LEFT : 0;
    grid->rooms[slot].bits = jumped ? 0 : room; // after a jump its point may have wrapped right round
}

// A position's cell along a row, and its row.
static inline uint32_t bp_grid_cell(const bp_level *level, uint32_t position)
{
    return (uint32_t)((uint64_t)position * level->inverse / (((uint64_t)1 << 40) / BP_CELLS));
}

static inline uint32_t bp_grid_row(const bp_level *level, uint32_t position)
{
    uint32_t row = bp_grid_cell(level, position) / BP_CELLS;
    return row < level->last_row ? row : level->last_row;
}

static inline bp_span bp_grid_slots(const bp_grid *grid, bp_span rows)
{
    return (bp_span){grid->rows.items[rows.first].first, grid->rows.items[rows.last].first};
}

static inline bool bp_span_has(bp_span span, uint32_t slot)
{
    return slot - span.first < span.last - span.first;
}

// The nearest of first, last and all between.
static inline uint32_t bp_span_clamp(bp_span span, uint32_t slot)
{
    return slot < span.first ? span.first : slot > span.last ? span.last : slot;
}

static inline int bp_grid_level_of(const bp_grid *grid, uint32_t slot)
{
    int level = 0;
    while (slot >= grid->levels[level].slots.last)
        level++;
    return level;
}

static inline bool bp_worker_owns(const bp_worker *worker, const bp_grid *grid, uint32_t slot)
{
    return bp_span_has(worker->slots[bp_grid_level_of(grid, slot)], slot);
}

// A level's rows whose balls were sorted between two positions across the rows, ends included.
bp_span bp_grid_rows_between(const bp_grid *grid, const bp_level *level, int64_t low, int64_t high);

void bp_grid_free_columns(bp_grid *grid, bp_memory *memory);
void bp_grid_destroy(bp_grid *grid, bp_memory *memory);
void bp_grid_destroy_worker(bp_worker *worker, bp_memory *memory);

#endif
