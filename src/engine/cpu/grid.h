// The cell list on which the CPU's broadphase (the search for pairs that may overlap) is built.
//
// The grid has one or more levels, each for a range of radii (tuning.h). A level is cut into rows, and a row into
// cells. A sort (sort.c) puts the stored balls in order of level, then row, then cell, so a row is just a range of
// slots (storage indices). Rows run along the shorter side of the occupied region, which makes many rows to share among
// threads.
//
// A row is as tall as the level's largest diameter plus a margin called the skin, as in a Verlet list. Until some ball
// has drifted half a skin from where it was sorted, two balls can touch only if they were sorted into the same row or
// adjacent rows, and at most a row's height apart along them. One sort therefore serves for many substeps.
//
//   next row    . . . o o o o o o o o o o o o o o o . . .      a: some balls in consecutive slots
//   this row    . . . . . . a a a a a a a a o o o o . . .      o: the balls in later slots that they can reach
//
// Positions are integers, in position units (state/box.h), but rough distance tests use coarse positions. A coarse
// position holds 16 bits of x in the low half of a word and 16 bits of y in the high half, starting at bit
// `coarse_shift` of each, so a coarse unit is 2^coarse_shift position units. The high bits are dropped: differences
// wrap round, and are right only for positions that are known to be near.
#ifndef BP_ENGINE_CPU_GRID_H
#define BP_ENGINE_CPU_GRID_H

#include "engine/contacts.h"
#include "engine/cpu/spatial_hash.h"
#include "engine/rules/spring.h"
#include "engine/world.h"

enum {
    BP_MAX_LEVELS = 22,      // also bounds the size classes: each spans a factor of 2, and all radii at most 2^20
    BP_CLASS_BITS = 23,      // the fraction bits of a float, so one size class has 2^23 values of a radius
    BP_CELLS_PER_HEIGHT = 4, // a cell is a quarter as wide as its row is tall
    BP_IMAGES = 9,           // a periodic box and the eight copies round it: see bp_grid_image
    BP_MAX_UNSORTED = 256,   // once this many balls are unsorted (unsorted.h), the next edit forces a sort
    BP_FILTER_WORDS = 256    // in bp_unsorted_set.filter
};

// A range of indices: of slots, rows or tiles.
typedef struct bp_range {
    uint32_t first, end; // `end` is one past the last
} bp_range;

static inline bool bp_range_has(bp_range range, uint32_t index)
{
    return index - range.first < range.end - range.first; // An index below `first` wraps round to a huge value.
}

// Clamps an index to between `first` and `end`, both included.
static inline uint32_t bp_range_clamp(bp_range range, uint32_t index)
{
    return index < range.first ? range.first : index > range.end ? range.end : index;
}

// The number of balls in a set, and their smallest and largest radii, which are not converted to position units.
typedef struct bp_radius_stats {
    size_t count;
    float smallest, largest;
} bp_radius_stats;

typedef struct bp_level {
    bp_radius_stats balls;
    uint32_t inverse_height; // 2^40 divided by the height of a row in position units
    int32_t max_drift;       // how far a ball may move along an axis between sorts, in position units
    uint32_t last_row;       // if the rows repeat periodically, the last, which may be taller; else UINT32_MAX
    uint32_t first_row;      // the number of the lowest occupied row
    uint32_t first_bucket;   // that row's bucket in the counting sort
    bp_range rows, slots;    // `rows` indexes bp_grid.rows

    // These members serve the rough test of tiles.h.
    int coarse_shift;
    bool mixed;                        // radii differ enough that the test must read each ball's radius
    float list_margin;                 // added to every radius for a neighbour list, in position units; else 0
    float padding;                     // added to every radius, in coarse units: list_margin and rounding
    uint32_t reach_squared;            // unless mixed: the square of the padded diameter, in coarse units
    uint32_t image_offsets[BP_IMAGES]; // the displacement of each periodic image, as a coarse position
} bp_level;

typedef struct bp_grid_row {
    uint32_t first;                    // the first slot; the row ends where the next begins
    uint32_t number;                   // counted from the box's lower or left side, empty rows included
    uint32_t tile_end, cross_tile_end; // where the row's tiles end in the lists of the worker that owns it
} bp_grid_row;

// The slots whose balls have been edited since the last sort: see unsorted.h.
typedef struct bp_unsorted_set {
    uint32_t slots[BP_MAX_UNSORTED]; // ascending
    size_t count;
    uint64_t edits;                   // rises whenever a ball becomes unsorted or is removed
    uint64_t filter[BP_FILTER_WORDS]; // a bit set indexed by a slot's low bits; a clear bit rules the slot out
    BP_LIST(bp_contact) pairs;        // pairs that may overlap after this substep's flight, the unsorted ball first
} bp_unsorted_set;

// A ball's x, y, vx and vy, side by side so that one load fetches them. Its vx is NaN unless the ball is bedded, which
// means that it has had contacts in many substeps running, as in a pile (rules/touch.h).
typedef struct bp_packed_ball {
    uint32_t words[4];
} bp_packed_ball;

typedef struct bp_grid {
    atomic_bool out_of_memory, too_many_contacts; // the reasons for which a thread can abandon a substep
    bool sorted;                                  // true while the members below describe the balls' present order
    bool hashed;                                  // the sort uses spatial_hash.h
    bool has_neighbour_list;
    int row_axis; // the axis that rows run along, where 0 is x
    int level_count;
    int main_level; // the level with the most balls
    bp_level levels[BP_MAX_LEVELS];
    int32_t least_max_drift;               // over all levels
    uint8_t level_of_class[BP_MAX_LEVELS]; // indexed by bp_tuning_size_class
    int max_classes;                       // a limit on the size classes in one level, or 0 for the default
    double typical_area;                   // what the balls would fill at a typical packing, in square position units
    BP_LIST(bp_grid_row) rows;             // the occupied rows of all levels; one more, past `count`, ends the last
    bp_spatial_hash row_hash;
    size_t bucket_count; // of the sort into rows
    bp_unsorted_set unsorted;

    // These arrays are indexed by slot. A sort uses the first two as scratch, and swaps the second with the store's
    // columns. The arrays that only some worlds need are NULL until then.
    bp_word *coarse;              // the position after the latest flight
    bp_word *coarse_at_sort;      // the position from which drift is measured
    bp_word *coarse_radii;        // padded radii in coarse units, for mixed levels
    bp_word *clearances;          // see clearance.h
    uint8_t *candidate_counts;    // see narrowphase.h
    uint8_t *blocked;             // see resolve.h
    bp_impulse *impulses;         // see impulses.h
    uint8_t *has_impulse;         // true for a ball with a spring contact, even if its impulse comes to zero
    bp_packed_ball *packed_balls; // for the neighbour list, with a dummy ball at index `capacity`
    size_t capacity;

    double skin;   // in position units, or 0 if it is yet to be chosen
    double flight; // the farthest that a ball may fly along an axis in the latest substep, in position units
    size_t balls_at_sort;
    double wall_travel_at_sort;   // world->walls.total_travel
    uint32_t substeps_since_sort; // 0 during the substep that sorts
    uint64_t pair_tests;          // the pairs in all workers' tiles
    uint64_t springs;             // the number of spring contacts (rules/spring.h) in the last substep
    uint64_t sorts;               // since the world was made or loaded
} bp_grid;

static inline bool bp_grid_has_failed(const bp_grid *grid)
{
    return grid->out_of_memory || grid->too_many_contacts;
}

// Returns the number of the periodic image of the box that lies x and y periods away. Each is -1, 0 or 1.
static inline uint32_t bp_grid_image(int x, int y)
{
    return (uint32_t)(x + 1 + 3 * (y + 1));
}

// Returns how many periods away an image lies along an axis.
static inline int bp_grid_image_periods(uint32_t image, int axis)
{
    return (int)(axis ? image / 3 : image % 3) - 1;
}

static inline uint32_t bp_grid_coarse(int32_t x, int32_t y, int coarse_shift)
{
    return ((uint32_t)x >> coarse_shift & 0xffffU) | (uint32_t)y >> coarse_shift << 16;
}

// Returns the number of the cell that holds a position along the rows, by multiplying instead of dividing.
static inline uint32_t bp_grid_cell_at(const bp_level *level, uint32_t position)
{
    return (uint32_t)((uint64_t)position * level->inverse_height / (((uint64_t)1 << 40) / BP_CELLS_PER_HEIGHT));
}

// Returns the number of the row that holds a position across the rows.
static inline uint32_t bp_grid_row_at(const bp_level *level, uint32_t position)
{
    uint32_t row = bp_grid_cell_at(level, position) / BP_CELLS_PER_HEIGHT;
    return row < level->last_row ? row : level->last_row;
}

// Returns the slots of a range of grid->rows.
static inline bp_range bp_grid_slots(const bp_grid *grid, bp_range rows)
{
    return (bp_range){grid->rows.items[rows.first].first, grid->rows.items[rows.end].first};
}

static inline int bp_grid_level_of(const bp_grid *grid, uint32_t slot)
{
    int level = 0;
    while (slot >= grid->levels[level].slots.end)
        level++;
    return level;
}

// Returns how many unsorted balls have slots below `slot`, by binary search.
static inline size_t bp_grid_unsorted_below(const bp_grid *grid, uint32_t slot)
{
    size_t below = 0;
    for (size_t count = grid->unsorted.count; count; count /= 2)
        below += grid->unsorted.slots[below + count / 2] < slot ? count - count / 2 : 0;
    return below;
}

// Returns the slots of the rows of a level that cover the positions from `low` to `high` across the rows.
bp_range bp_grid_slots_between(const bp_grid *grid, const bp_level *level, int64_t low, int64_t high);

// Visits ranges of slots that hold every ball that touches a rectangle, given in position units, and no slot twice. The
// sorted order must still be valid (drift.h).
void bp_grid_visit_near(const bp_grid *grid, const bp_world *world, const double low[2], const double high[2],
                        bp_slots_visitor *visit, void *context);

// Allocates whichever of the arrays indexed by slot the world needs. Returns false when memory runs out.
bool bp_grid_reserve(bp_grid *grid, bp_world *world);
void bp_grid_destroy(bp_grid *grid, bp_memory *memory);

#endif
