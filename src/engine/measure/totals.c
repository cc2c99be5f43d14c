#include "engine/measure/totals.h"

#include "base/clones.h"

enum { BATCH = 256 };

bp_totals bp_totals_begin(const bp_reduction *question, int64_t *histogram)
{
    bp_totals totals = {.histogram = histogram};
    for (int top = 0; top < BP_TERM_MAXIMA; top++)
        totals.maxima[top] = -INFINITY;
    for (int bin = 0; bin < question->bins; bin++)
        histogram[bin] = 0;
    return totals;
}

// Up to BATCH balls, with every field as a plain array, so that a loop over them vectorises.
typedef struct batch {
    size_t count;
    bp_word *values[BP_COLUMN_COUNT];
    bp_word copies[BP_COLUMN_COUNT][BATCH]; // of the fields that are not such an array in the store
} batch;

static void copy_shared(batch *balls, const bp_store *store, size_t count)
{
    for (int field = 0; field < BP_COLUMN_COUNT; field++) {
        bp_column column = store->columns[field];
        balls->values[field] = balls->copies[field];
        for (size_t i = 0; i < count && !column.mask; i++)
            balls->copies[field][i] = *column.values;
    }
}

static void aim(batch *balls, const bp_store *store, size_t first, size_t stride)
{
    for (int field = 0; field < BP_COLUMN_COUNT; field++) {
        bp_column column = store->columns[field];
        if (column.mask && stride == 1)
            balls->values[field] = column.values + first;
        for (size_t i = 0; i < balls->count && column.mask && stride > 1; i++)
            balls->copies[field][i] = column.values[first + i * stride];
    }
}

// Turns a float into an integer in the same order, whose maximum vectorises, and back.
static inline bp_word flip(bp_word word)
{
    return (bp_word){.fixed = word.fixed < 0 ? word.fixed ^ INT32_MAX : word.fixed};
}

// Its running totals are its own, so that they can stay in registers.
static inline __attribute__((always_inline)) void add_batch(bp_subject subject, bp_totals *restrict totals,
                                                            const bp_reduction *restrict question, const batch *balls)
{
    const bp_reduction asked = *question;
    bp_column columns[BP_COLUMN_COUNT];
#pragma GCC unroll 16
    for (int field = 0; field < BP_COLUMN_COUNT; field++)
        columns[field] = (bp_column){balls->values[field], SIZE_MAX};
    double sums[BP_TERM_SUMS][BATCH];
    int32_t bins[BATCH], maxima[BP_TERM_MAXIMA];
#pragma GCC unroll 8
    for (int top = 0; top < BP_TERM_MAXIMA; top++)
        maxima[top] = flip((bp_word){.real = totals->maxima[top]}).fixed;
    uint64_t whole = 0;
    int sum_count = 0;
    size_t count = balls->count;
    for (size_t i = 0; i < count; i++) {
        bp_body body = bp_columns_get_body(columns, i);
        bp_terms terms = bp_terms_of(subject, &asked, &body, columns[BP_COLUMN_TYPE].values[i].bits);
        sum_count = terms.sum_count; // the same for every ball
#pragma GCC unroll 8
        for (int sum = 0; sum < BP_TERM_SUMS; sum++)
            if (sum < sum_count)
                sums[sum][i] = terms.sums[sum];
#pragma GCC unroll 8
        for (int top = 0; top < BP_TERM_MAXIMA; top++) {
            int32_t term = top < terms.maximum_count ? flip((bp_word){.real = terms.maxima[top]}).fixed : INT32_MIN;
            maxima[top] = term > maxima[top] ? term : maxima[top];
        }
        whole += terms.whole;
        bins[i] = terms.bin;
    }
    for (int sum = 0; sum < sum_count; sum++)
        bp_exact_sum_add_many(&totals->sums[sum], sums[sum], NULL, count);
#pragma GCC unroll 8
    for (int top = 0; top < BP_TERM_MAXIMA; top++)
        totals->maxima[top] = flip((bp_word){.fixed = maxima[top]}).real;
    totals->whole += whole;
    for (size_t i = 0; i < count && asked.bins; i++)
        if (bins[i] >= 0 && bins[i] < asked.bins)
            totals->histogram[bins[i]]++;
}

// Unrolling compiles the loop over the balls once for each subject, and each then loads only the fields that it needs.
BP_CLONED __attribute__((flatten)) static void add_any_batch(bp_totals *totals, const bp_reduction *question,
                                                             const batch *balls)
{
#pragma GCC unroll 32
    for (int subject = 0; subject < BP_SUBJECTS; subject++)
        if (subject == question->subject)
            add_batch((bp_subject)subject, totals, question, balls);
}

void bp_totals_add_slots(bp_totals *totals, const bp_reduction *question, const bp_store *store, size_t first,
                         size_t last)
{
    size_t stride = question->stride > 1 ? question->stride : 1;
    batch balls;
    copy_shared(&balls, store, last - first < BATCH ? last - first : BATCH);
    for (size_t start = (first + stride - 1) / stride * stride; start < last; start += BATCH * stride) {
        balls.count = last - start < BATCH * stride ? (last - start - 1) / stride + 1 : BATCH;
        aim(&balls, store, start, stride);
        add_any_batch(totals, question, &balls);
    }
}

void bp_totals_merge(bp_totals *totals, const bp_reduction *question, bp_totals *part)
{
    for (int sum = 0; sum < BP_TERM_SUMS; sum++)
        bp_exact_sum_drain(&totals->sums[sum], &part->sums[sum]);
    for (int top = 0; top < BP_TERM_MAXIMA; top++)
        totals->maxima[top] = fmaxf(totals->maxima[top], part->maxima[top]);
    totals->whole += part->whole;
    for (int bin = 0; bin < question->bins; bin++)
        totals->histogram[bin] += part->histogram[bin];
}
