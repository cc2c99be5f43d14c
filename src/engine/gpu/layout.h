// What the host and the kernels must agree on: the kernels' names, their arguments, and what lies in the buffers.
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
    X(fly) X(meet_walls) X(count_balls) X(add_blocks) X(scan_blocks) X(scan_buckets) X(scatter) \
    X(find) X(sift) X(order) X(resolve) X(resolve_at_walls) X(add_terms) X(bin) X(gather) X(divide)

// Every kernel takes a bp_gpu_frame, then two buffers for each of BP_GPU_COLUMNS fields, then these.
#define BP_GPU_BUFFERS(X) \
    X(bp_gpu_report, report) \
    X(bp_gpu_level, levels) \
    X(uint32_t, buckets)            /* the first slot of each, and after them the number of balls */ \
    X(uint32_t, blocks)             /* sums of BP_GPU_BLOCK buckets, during a sort */ \
    X(bp_gpu_point, anchors)        /* where each ball was when it was sorted */ \
    X(uint32_t, heads)              /* the first in each ball's list of ends */ \
    X(bp_gpu_contact, contacts) \
    X(bp_gpu_task, tasks)           /* one for each contact */ \
    X(bp_collision_event, events) \
    X(bp_wall_hit, hits) \
    X(bp_surface, surfaces)         /* these four are those of bp_lines */ \
    X(bp_segment, segments) \
    X(uint32_t, starts) \
    X(bp_listing, listings) \
    X(uint64_t, question)           /* see bp_gpu_ask */ \
    X(uint32_t, answer)
// clang-format on

enum {
    BP_GPU_WIDTH = 256,              // work items in a group
    BP_GPU_BLOCK = 8 * BP_GPU_WIDTH, // buckets that a group scans
    BP_GPU_COLUMNS = 16,             // at least BP_COLUMN_COUNT
    BP_GPU_LEVELS = 12               // each spans a factor of four in radius, and radii span at most 2^20
};

#define BP_GPU_NONE 0xffffffffU

typedef struct bp_gpu_frame {
    bp_substep substep;
    uint32_t count;   // of balls
    uint32_t varying; // a bit for each field that has a word for every ball, and not one for all
    uint32_t level_count, bucket_count;
    float smallest_radius;
    uint32_t most_drift; // past which a search would cost more than a sort
    uint32_t contact_room, event_room, hit_room;
    uint32_t round;
    uint32_t lifespan; // unless it is 0, a sort puts the balls that have used it up after all the others
    bp_flag anchored;  // whether the anchors are those of the balls
    bp_flag surveying;
} bp_gpu_frame;

// The square cells of one size class. Cell (row, column) is in bucket first + ((row * pitch + column) & mask). If there
// are about as many cells as balls, each has a bucket to itself. If there are far more, they are wound round a ring of
// buckets, with a pitch that spreads the rows evenly, so that empty space costs nothing.
typedef struct bp_gpu_level {
    uint32_t size_class;
    uint32_t largest;  // radius, in units and rounded up
    uint32_t inverse;  // 2^32 over the side of a cell
    uint32_t cells[2]; // across the box
    uint32_t first, pitch, mask;
} __attribute__((aligned(16))) bp_gpu_level; // so that a kernel reads it with two loads

static inline uint32_t bp_gpu_size_class(float radius, float smallest)
{
    bp_word words[2] = {{.real = radius}, {.real = smallest}};
    return (words[0].bits - words[1].bits) >> 24;
}

static inline uint32_t bp_gpu_cell(uint32_t inverse, uint32_t position)
{
    return (uint32_t)((uint64_t)position * inverse >> 32);
}

typedef struct bp_gpu_point {
    int32_t at[2] __attribute__((aligned(8)));
} bp_gpu_point;

// Contact c has the ends 2c and 2c + 1, one in the list of each of its balls.
typedef struct bp_gpu_contact {
    uint32_t slots[2];
    uint32_t next[2]; // ends
    uint32_t role;
    uint32_t waits; // on how many of its balls an earlier impact is still to be resolved
} bp_gpu_contact;

typedef union bp_gpu_task {
    bp_contact_key key;  // of an impact
    bp_changes shifts;   // of an impact that was put off
    bp_impulse loads[2]; // of a spring
} bp_gpu_task;

// OpenCL 1.2 promises atomics on 32 bits only.
typedef struct bp_gpu_wide {
    uint32_t low, high;
} bp_gpu_wide;

typedef struct bp_gpu_sum {
    bp_gpu_wide bins[BP_EXACT_SUM_BINS];
} bp_gpu_sum;

typedef struct bp_gpu_tally {
    bp_gpu_wide counts[BP_COUNTS];
    bp_gpu_sum sums[BP_SUMS];
    uint32_t maxima[BP_MAXIMA];
    uint32_t drift; // the farthest that a ball is from its anchor along an axis, in units
} bp_gpu_tally;

// All that the host learns of a substep. It starts as zeros.
typedef struct bp_gpu_report {
    bp_gpu_tally tally;
    uint32_t blocked;                // balls whose flight may meet a wall
    uint32_t contacts, events, hits; // more than there is room for, if some were dropped
    uint32_t ready[3];               // how many ends round r has is at r % 3
    uint32_t round;                  // the first that is not yet resolved
    uint32_t wide_rounds;            // how many were worth a launch of their own
} bp_gpu_report;

// The device's bp_totals. Tops are in the form of bp_gpu_rank.
typedef struct bp_gpu_totals {
    bp_gpu_sum sums[BP_TERM_SUMS];
    bp_gpu_wide whole;
    uint32_t maxima[BP_TERM_MAXIMA];
    uint32_t histogram[BP_MOST_BINS];
} bp_gpu_totals;

// The questions of kernels/bins.cl.
typedef struct bp_gpu_binning {
    bp_binning binning;
    bp_bins_frame frame;
} bp_gpu_binning;

typedef struct bp_gpu_gather_filter {
    bp_gather_filter wanted;
    bp_box box;
    uint32_t room, listed;
} bp_gpu_gather_filter;

// The question of kernels/divide.cl is so many of these, and its answer the quotient and the root of each.
enum { BP_GPU_DIVISIONS = 1 << 14 };

typedef struct bp_gpu_division {
    float dividend, divisor, radicand;
} bp_gpu_division;

// Maps the bits of floats to numbers in the same order, none of them 0, and back.
static inline uint32_t bp_gpu_rank(uint32_t bits)
{
    return bits >> 31 ? ~bits : bits | 0x80000000U;
}

static inline uint32_t bp_gpu_unrank(uint32_t rank)
{
    return rank >> 31 ? rank & 0x7fffffffU : ~rank;
}

#endif
