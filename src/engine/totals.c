#include "engine/totals.h"

bp_totals bp_totals_begin(const bp_question *question, int64_t *histogram)
{
    bp_totals totals = {.histogram = histogram};
    for (int top = 0; top < BP_TERM_TOPS; top++)
        totals.tops[top] = -INFINITY;
    for (int bin = 0; bin < question->bins; bin++)
        histogram[bin] = 0;
    return totals;
}

static inline __attribute__((always_inline)) void add_slots(bp_subject subject, bp_totals *restrict totals,
                                                            const bp_question *question, const bp_store *store,
                                                            size_t first, size_t last)
{
    size_t stride = question->stride > 1 ? question->stride : 1;
    for (size_t slot = (first + stride - 1) / stride * stride; slot < last; slot += stride) {
        bp_body body = bp_store_get_body(store, slot);
        bp_terms terms =
            bp_terms_of(subject, question, &body, bp_column_get(&store->columns[BP_FIELD_TYPE], slot).bits);
        for (int sum = 0; sum < terms.sum_count; sum++)
            bp_exact_sum_add(&totals->sums[sum], terms.sums[sum]);
        for (int top = 0; top < terms.top_count; top++)
            totals->tops[top] = terms.tops[top] > totals->tops[top] ? terms.tops[top] : totals->tops[top];
        totals->whole += terms.whole;
        if (terms.bin >= 0 && terms.bin < question->bins)
            totals->histogram[terms.bin]++;
    }
}

// Unrolling compiles the loop over the balls once for each subject, and each then loads only the fields that it needs.
void bp_totals_add_slots(bp_totals *totals, const bp_question *question, const bp_store *store, size_t first,
                         size_t last)
{
#pragma GCC unroll 32
    for (int subject = 0; subject < BP_SUBJECTS; subject++)
        if (subject == question->subject)
            add_slots((bp_subject)subject, totals, question, store, first, last);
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
