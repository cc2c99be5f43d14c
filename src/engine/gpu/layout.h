// What the host and the OpenCL kernels must agree on: the kernels' names, their arguments, and the structs that lie in
// device buffers. This header compiles both as C and as OpenCL C.
//
// Balls are stored as on the host (state/columns.h). A column is an array with one 32-bit word for each ball, a slot is
// a ball's index in the columns, and a position unit is the smallest step of a fixed-point position. kernels/sort.cl
// explains levels and buckets, and kernels/resolve.cl explains impacts, springs, contact lists and rounds.
#ifndef BP_ENGINE_GPU_LAYOUT_H
#define BP_ENGINE_GPU_LAYOUT_H

#include "base/exact_sum.h"
#include "engine/measure/bins.h"
#include "engine/measure/filter.h"
#include "engine/measure/terms.h"
#include "engine/rules/contact_order.h"
#include "engine/rules/spring.h"
#include "engine/state/columns.h"

// clang-format off
#define BP_GPU_KERNELS(X) \
    X(fly) X(fly_at_walls) X(count_balls) X(sum_blocks) X(scan_blocks) X(scan_buckets) X(scatter) \
    X(find) X(classify) X(order_impacts) X(resolve) X(resolve_at_walls) X(reduce) X(bin) X(gather) X(divide)

// Every kernel takes the same arguments: a bp_gpu_params, then each column with its scratch column, and then these
// buffers, which are given by element type and name.
#define BP_GPU_BUFFERS(X) \
    X(bp_gpu_counters, counters) \
    X(bp_gpu_level, levels) \
    X(uint32_t, buckets)                 /* each bucket's first slot; unused buckets at the end hold the ball count */ \
    X(uint32_t, block_sums)              /* during a sort, one sum for every BP_GPU_SCAN_BLOCK buckets */ \
    X(bp_gpu_point, sorted_at)           /* each ball's position at the last sort */ \
    X(uint32_t, heads)                   /* the first node of each ball's contact list, or BP_GPU_NONE */ \
    X(bp_gpu_contact, contacts) \
    X(bp_gpu_contact_data, contact_data) \
    X(bp_collision_event, events) \
    X(bp_wall_impulse, wall_impulses) \
    X(bp_surface, surfaces)              /* this and the next three are the walls: the arrays of bp_lines */ \
    X(bp_segment, segments) \
    X(uint32_t, starts) \
    X(bp_cell_entry, entries) \
    X(uint64_t, input)                   /* the input and output of the kernels in kernels/measure.cl */ \
    X(uint32_t, output)
// clang-format on

enum {
    BP_GPU_GROUP_SIZE = 256,                   // work items in a work group
    BP_GPU_SCAN_BLOCK = 8 * BP_GPU_GROUP_SIZE, // buckets that one work group covers in the sort's prefix sum
    BP_GPU_COLUMNS = 16,                       // columns among the arguments; at least BP_COLUMN_COUNT
    BP_GPU_LEVELS = 12                         // enough: a level spans a factor of 4 in radius, and all radii 2^20
};

#define BP_GPU_NONE 0xffffffffU // Ends a linked list. It is all ones, so as a mask it keeps every bit.

// The scalar arguments, which are passed by value with every launch.
typedef struct bp_gpu_params {
    bp_substep substep;
    uint32_t ball_count;
    uint32_t varying; // bit c is set if column c has a word for every ball, and clear if one word serves for all
    uint32_t level_count, bucket_count;
    float smallest_radius;
    uint32_t max_drift; // `find` does nothing if bp_gpu_tally.drift exceeds this; the host must sort first
    uint32_t contact_capacity, event_capacity, wall_impulse_capacity;
    uint32_t round;     // the round that this launch of `resolve` or `resolve_at_walls` begins with
    uint32_t lifespan;  // unless this is 0, a sort puts the balls with this many bounces or more after all the others
    bp_flag sorted;     // `buckets` and `sorted_at` describe the balls in their present slots
    bp_flag count_only; // contacts are only counted, and no ball is changed
} bp_gpu_params;

// The grid of square cells for one size class. Cell (x, y) is in bucket first + ((y * pitch + x) & mask). In a dense
// grid the mask is all ones (BP_GPU_NONE), so each cell has its own bucket. If cells far outnumber balls, the mask is a
// power of two less one, and the formula is a spatial hash in which empty space costs no memory.
typedef struct bp_gpu_level {
    uint32_t size_class;
    uint32_t largest_radius; // in position units, rounded up
    uint32_t inverse_side;   // 2^32 divided by the side of a cell in position units
    uint32_t cells[2];       // the number of cells across the box, along x and y
    uint32_t first, pitch, mask;
} __attribute__((aligned(16))) bp_gpu_level; // The alignment lets a kernel read it with two loads.

// Returns floor(log4(radius / smallest)). Multiplying a float by four adds 2^24 to its bits.
static inline uint32_t bp_gpu_size_class(float radius, float smallest)
{
    bp_word words[2] = {{.real = radius}, {.real = smallest}};
    return (words[0].bits - words[1].bits) >> 24;
}

// Returns the x or y index of the cell that holds a position, which is in position units.
static inline uint32_t bp_gpu_cell(uint32_t inverse_side, uint32_t position)
{
    return (uint32_t)((uint64_t)position * inverse_side >> 32);
}

typedef struct bp_gpu_point {
    int32_t at[2] __attribute__((aligned(8)));
} bp_gpu_point;

// An overlapping pair. Each ball has a linked list of its contacts, so contact c has two list nodes: node 2c is in the
// list of the ball in slots[0], and node 2c + 1 in that of the ball in slots[1].
typedef struct bp_gpu_contact {
    uint32_t slots[2];
    uint32_t next[2];      // the node after each of the two, or BP_GPU_NONE
    uint32_t flags;        // defined in kernels/resolve.cl
    uint32_t dependencies; // for an impact, how many of its two balls are not yet ready for it
} bp_gpu_contact;

// What one kernel leaves for a later one about the contact with the same index.
typedef union bp_gpu_contact_data {
    bp_contact_key key;     // an impact's sort key
    bp_changes shifts;      // the moves that a deferred impact has still to make, in position units
    bp_impulse impulses[2]; // a spring's impulse on each of its balls
} bp_gpu_contact_data;

// A 64-bit sum in two words, because OpenCL 1.2 guarantees only 32-bit atomics.
typedef struct bp_gpu_uint64 {
    uint32_t low, high;
} bp_gpu_uint64;

// A bp_exact_sum whose bins are such sums.
typedef struct bp_gpu_sum {
    bp_gpu_uint64 bins[BP_EXACT_SUM_BINS];
} bp_gpu_sum;

// The counts, sums and maxima that the physics reports in a substep (rules/tally_interface.h).
typedef struct bp_gpu_tally {
    bp_gpu_uint64 counts[BP_COUNTS];
    bp_gpu_sum sums[BP_SUMS];
    uint32_t maxima[BP_MAXIMA]; // each holds the bits of a float that is not negative
    uint32_t drift;             // the farthest that any ball is from its `sorted_at` along an axis, in position units
} bp_gpu_tally;

// What the host zeroes before a substep and reads back after it.
typedef struct bp_gpu_counters {
    bp_gpu_tally tally;
    uint32_t deferred_flights;                // balls that `fly` left to `fly_at_walls`
    uint32_t contacts, events, wall_impulses; // a count above its buffer's capacity means that some were dropped
    uint32_t round_sizes[3];                  // the size of round r is at index r % 3
    uint32_t next_round;                      // the first round that has not been resolved
    uint32_t large_rounds;                    // the number of rounds up to the last that was worth a launch of its own
} bp_gpu_counters;

// The output of `reduce`: a bp_accumulator in a form that atomics can update.
typedef struct bp_gpu_accumulator {
    bp_gpu_sum sums[BP_TERM_SUMS];
    bp_gpu_uint64 integer_sum;
    uint32_t maxima[BP_TERM_MAXIMA]; // encoded by bp_gpu_encode_float, or 0 if no ball gave a value
    uint32_t histogram[BP_MAX_HISTOGRAM_BINS];
} bp_gpu_accumulator;

typedef struct bp_gpu_bin_input {
    bp_binning binning;
    bp_bins_grid bins;
} bp_gpu_bin_input;

typedef struct bp_gpu_gather_input {
    bp_gather_filter filter;
    bp_box box;
    uint32_t capacity; // of the output, in balls; 0 asks only for their number
    uint32_t listed;   // starts at 0, and the kernel counts in it the balls that it has listed
} bp_gpu_gather_input;

// The input of `divide` is an array of BP_GPU_DIVISIONS operands.
enum { BP_GPU_DIVISIONS = 1 << 14 };

typedef struct bp_gpu_division {
    float dividend, divisor, radicand;
} bp_gpu_division;

// Maps the bits of a float to an unsigned number that sorts as the floats do, so that an integer atomic_max can take
// the maximum of floats. Only a NaN maps to 0.
static inline uint32_t bp_gpu_encode_float(uint32_t bits)
{
    return bits >> 31 ? ~bits : bits | 0x80000000U;
}

static inline uint32_t bp_gpu_decode_float(uint32_t code)
{
    return code >> 31 ? code & 0x7fffffffU : ~code;
}

#endif
