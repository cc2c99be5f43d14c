// Computes a reduction (sums, maxima and a histogram over the balls: see terms.h) one batch of balls at a time, in
// loops that the compiler vectorises.
#include "engine/measure/accumulator.h"

#include "base/clones.h"

enum { BATCH = 256 };

bp_accumulator bp_accumulator_begin(const bp_reduction *reduction, int64_t *histogram)
{
    bp_accumulator accumulator = {.histogram = histogram};
    for (int m = 0; m < BP_TERM_MAXIMA; m++)
        accumulator.maxima[m] = -INFINITY;
    for (int bin = 0; bin < reduction->bins; bin++)
        histogram[bin] = 0;
    return accumulator;
}

// Up to BATCH balls, with every column as a contiguous array. In the store, a uniform column (mask 0) has only one
// value for all balls, and a varying column has an array.
typedef struct ball_batch {
    size_t count;
    bp_word *values[BP_COLUMN_COUNT];       // each points into the store, or to its row of `copies`
    bp_word copies[BP_COLUMN_COUNT][BATCH]; // for uniform columns, and for every column if there is a stride
} ball_batch;

static void fill_uniform_columns(ball_batch *balls, const bp_store *store, size_t count)
{
    for (int id = 0; id < BP_COLUMN_COUNT; id++) {
        bp_column column = store->columns[id];
        balls->values[id] = balls->copies[id];
        for (size_t i = 0; i < count && !column.mask; i++)
            balls->copies[id][i] = *column.values;
    }
}

static void load_varying_columns(ball_batch *balls, const bp_store *store, size_t first, size_t stride)
{
    for (int id = 0; id < BP_COLUMN_COUNT; id++) {
        bp_column column = store->columns[id];
        if (column.mask && stride == 1)
            balls->values[id] = column.values + first;
        for (size_t i = 0; i < balls->count && column.mask && stride > 1; i++)
            balls->copies[id][i] = column.values[first + i * stride];
    }
}

// Converts a float to a signed integer that sorts in the same order, or back. The compiler can vectorise a maximum of
// integers, but not of floats.
static inline bp_word flip_negative(bp_word word)
{
    return (bp_word){.fixed = word.fixed < 0 ? word.fixed ^ INT32_MAX : word.fixed};
}

// Adds one batch. The reduction and the running maxima are copied to locals, so that they can stay in registers.
static inline __attribute__((always_inline)) void add_batch(bp_reduction_kind kind,
                                                            bp_accumulator *restrict accumulator,
                                                            const bp_reduction *restrict reduction,
                                                            const ball_batch *balls)
{
    const bp_reduction local_reduction = *reduction;
    bp_column columns[BP_COLUMN_COUNT];
#pragma GCC unroll 16
    for (int id = 0; id < BP_COLUMN_COUNT; id++)
        columns[id] = (bp_column){balls->values[id], SIZE_MAX};
    double sums[BP_TERM_SUMS][BATCH];
    int32_t bins[BATCH], maxima[BP_TERM_MAXIMA];
#pragma GCC unroll 8
    for (int m = 0; m < BP_TERM_MAXIMA; m++)
        maxima[m] = flip_negative((bp_word){.real = accumulator->maxima[m]}).fixed;
    uint64_t integer_sum = 0;
    int sum_count = 0;
    size_t count = balls->count;
    for (size_t i = 0; i < count; i++) {
        bp_body body = bp_columns_get_body(columns, i);
        bp_terms terms = bp_terms_of(kind, &local_reduction, &body, columns[BP_COLUMN_TYPE].values[i].bits);
        sum_count = terms.sum_count; // the same for every ball
#pragma GCC unroll 8
        for (int sum = 0; sum < BP_TERM_SUMS; sum++)
            if (sum < sum_count)
                sums[sum][i] = terms.sums[sum];
#pragma GCC unroll 8
        for (int m = 0; m < BP_TERM_MAXIMA; m++) {
            int32_t term =
                m < terms.maximum_count ? flip_negative((bp_word){.real = terms.maxima[m]}).fixed : INT32_MIN;
            maxima[m] = term > maxima[m] ? term : maxima[m];
        }
        integer_sum += terms.integer_sum;
        bins[i] = terms.bin;
    }
    for (int sum = 0; sum < sum_count; sum++)
        bp_exact_sum_add_many(&accumulator->sums[sum], sums[sum], NULL, count);
#pragma GCC unroll 8
    for (int m = 0; m < BP_TERM_MAXIMA; m++)
        accumulator->maxima[m] = flip_negative((bp_word){.fixed = maxima[m]}).real;
    accumulator->integer_sum += integer_sum;
    for (size_t i = 0; i < count && local_reduction.bins; i++)
        if (bins[i] >= 0 && bins[i] < local_reduction.bins)
            accumulator->histogram[bins[i]]++;
}

// Unrolling this loop compiles add_batch once for each kind, and each copy then loads only the columns that it needs.
BP_CLONED __attribute__((flatten)) static void add_any_batch(bp_accumulator *accumulator, const bp_reduction *reduction,
                                                             const ball_batch *balls)
{
#pragma GCC unroll 32
    for (int kind = 0; kind < BP_REDUCTION_KINDS; kind++)
        if (kind == reduction->kind)
            add_batch((bp_reduction_kind)kind, accumulator, reduction, balls);
}

void bp_accumulator_add_slots(bp_accumulator *accumulator, const bp_reduction *reduction, const bp_store *store,
                              size_t first, size_t end)
{
    size_t stride = reduction->stride > 1 ? reduction->stride : 1;
    ball_batch balls;
    fill_uniform_columns(&balls, store, end - first < BATCH ? end - first : BATCH);
    for (size_t start = (first + stride - 1) / stride * stride; start < end; start += BATCH * stride) {
        balls.count = end - start < BATCH * stride ? (end - start - 1) / stride + 1 : BATCH;
        load_varying_columns(&balls, store, start, stride);
        add_any_batch(accumulator, reduction, &balls);
    }
}

void bp_accumulator_merge(bp_accumulator *accumulator, const bp_reduction *reduction, bp_accumulator *part)
{
    for (int sum = 0; sum < BP_TERM_SUMS; sum++)
        bp_exact_sum_drain(&accumulator->sums[sum], &part->sums[sum]);
    for (int m = 0; m < BP_TERM_MAXIMA; m++)
        accumulator->maxima[m] = fmaxf(accumulator->maxima[m], part->maxima[m]);
    accumulator->integer_sum += part->integer_sum;
    for (int bin = 0; bin < reduction->bins; bin++)
        accumulator->histogram[bin] += part->histogram[bin];
}
