// Answers a bp_reduction (measure/terms.h) with a bp_gpu_totals.
#include "engine/gpu/kernels/tally.cl"

static void add_ball(const scope *all, const bp_reduction *question, uint slot, __local bp_gpu_totals *group,
                     ulong *whole, uint *maxima)
{
    bp_body body = bp_columns_get_body(all->columns, slot);
    bp_terms terms =
        bp_terms_of(question->subject, question, &body, bp_column_get(&all->columns[BP_COLUMN_TYPE], slot).bits);
    UNROLLED
    for (int sum = 0; sum < BP_TERM_SUMS; sum++)
        if (sum < terms.sum_count)
            add_term(&group->sums[sum], terms.sums[sum]);
    UNROLLED
    for (int top = 0; top < BP_TERM_MAXIMA; top++)
        if (top < terms.maximum_count && !isnan(terms.maxima[top]))
            maxima[top] = max(maxima[top], bp_gpu_rank(as_uint(terms.maxima[top])));
    *whole += terms.whole;
    if (terms.bin >= 0 && terms.bin < question->bins)
        atomic_inc(&group->histogram[terms.bin]);
}

KERNEL(add_terms, bp_gpu_totals)
{
    bp_reduction question = *(__global bp_reduction *)all->question;
    uint stride = max(question.stride, 1U);
    ulong whole = 0;
    uint maxima[BP_TERM_MAXIMA] = {0};
    clear_words((__local uint *)group, sizeof *group / sizeof(uint) - (BP_MOST_BINS - question.bins));
    FOR_EACH (number, (all->frame.count - 1) / stride + 1)
        add_ball(all, &question, number * stride, group, &whole, maxima);
    add_locally(&group->whole, whole);
    UNROLLED
    for (int top = 0; top < BP_TERM_MAXIMA; top++)
        if (maxima[top])
            atomic_max(&group->maxima[top], maxima[top]);
    barrier(CLK_LOCAL_MEM_FENCE);

    __global bp_gpu_totals *totals = (__global bp_gpu_totals *)all->answer;
    hand_in_totals((__global bp_gpu_wide *)totals->sums, (__local bp_gpu_wide *)group->sums,
                   BP_TERM_SUMS * BP_EXACT_SUM_BINS);
    hand_in_totals(&totals->whole, &group->whole, 1);
    hand_in_tops(totals->maxima, group->maxima, BP_TERM_MAXIMA);
    FOR_EACH_IN_GROUP (bin, (uint)question.bins)
        if (group->histogram[bin])
            atomic_add(&totals->histogram[bin], group->histogram[bin]);
}
