#include "engine/totals.h"

enum { BATCH = 256 };

bp_totals bp_totals_begin(const bp_question *question, int64_t *histogram)
{
    bp_totals totals = {.histogram = histogram};
    for (int top = 0; top < BP_TERM_TOPS; top++)
        totals.tops[top] = -INFINITY;
    for (int bin = 0; bin < question->bins; bin++)
        histogram[bin] = 0;
    return totals;
}

// Takes at most BATCH balls. Its running totals are its own, so that they can stay in registers.
static inline __attribute__((always_inline)) void add_batch(bp_subject subject, bp_totals *restrict totals,
                                                            const bp_question *question, const bp_store *store,
                                                            size_t first, size_t last, size_t stride)
{
    double sums[BP_TERM_SUMS][BATCH];
    size_t counts[BP_TERM_SUMS] = {0};
    float tops[BP_TERM_TOPS];
    uint64_t whole = 0;
    for (int top = 0; top < BP_TERM_TOPS; top++)
        tops[top] = totals->tops[top];
    for (size_t slot = first; slot < last; slot += stride) {
        bp_body body = bp_store_get_body(store, slot);
        bp_terms terms =
            bp_terms_of(subject, question, &body, bp_column_get(&store->columns[BP_FIELD_TYPE], slot).bits);
#pragma GCC unroll 8
        for (int sum = 0; sum < BP_TERM_SUMS; sum++)
            if (sum < terms.sum_count)
                sums[sum][counts[sum]++] = terms.sums[sum];
#pragma GCC unroll 8
        for (int top = 0; top < BP_TERM_TOPS; top++)
            if (top < terms.top_count && terms.tops[top] > tops[top])
                tops[top] = terms.tops[top];
        whole += terms.whole;
        if (terms.bin >= 0 && terms.bin < question->bins)
            totals->histogram[terms.bin]++;
    }
#pragma GCC unroll 8
    for (int sum = 0; sum < BP_TERM_SUMS; sum++)
        bp_exact_sum_add_many(&totals->sums[sum], sums[sum], counts[sum]);
    for (int top = 0; top < BP_TERM_TOPS; top++)
        totals->tops[top] = tops[top];
    totals->whole += whole;
}

// Unrolling compiles the loop over the balls once for each subject, and each then loads only the fields that it needs.
void bp_totals_add_slots(bp_totals *totals, const bp_question *question, const bp_store *store, size_t first,
                         size_t last)
{
    size_t stride = question->stride > 1 ? question->stride : 1;
    for (size_t start = (first + stride - 1) / stride * stride; start < last; start += BATCH * stride) {
        size_t end = last - start < BATCH * stride ? last : start + BATCH * stride;
#pragma GCC unroll 32
        for (int subject = 0; subject < BP_SUBJECTS; subject++)
            if (subject == question->subject)
                add_batch((bp_subject)subject, totals, question, store, start, end, stride);
    }
}

void bp_totals_merge(bp_totals *totals, const bp_question *question, bp_totals *part)
{
    for (int sum = 0; sum < BP_TERM_SUMS; sum++)
        bp_exact_sum_drain(&totals->sums[sum], &part->sums[sum]);
    for (int top = 0; top < BP_TERM_TOPS; top++)
        totals->tops[top] = fmaxf(totals->tops[top], part->tops[top]);
    totals->whole += part->whole;
    for (int bin = 0; bin < question->bins; bin++)
        totals->histogram[bin] += part->histogram[bin];
}
