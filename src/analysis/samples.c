#include "analysis/samples.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double sort_for_median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

// Each sample falls below the true median as a coin falls heads. This is the largest k for which fewer than k heads
// have a chance of at most 2.5%, so that the k-th lowest and the k-th highest sample enclose the median.
static size_t interval_rank(size_t count)
{
    size_t heads = 0;
    double chance = ldexp(1, -(int)count), total = chance;
    while (total <= 0.025) {
        heads++;
        chance *= (double)(count - heads + 1) / (double)heads;
        total += chance;
    }
    return heads;
}

bp_samples bp_samples_summarise(const double *values, size_t count)
{
    double kept[BP_MAX_SAMPLES];
    bp_samples samples = {0, NAN, NAN, NAN, NAN, {NAN, NAN}};
    for (size_t index = 0; index < count && index < BP_MAX_SAMPLES; index++)
        if (!isnan(values[index]))
            kept[samples.count++] = values[index];
    if (samples.count == 0)
        return samples;

    samples.median = sort_for_median(kept, samples.count);
    samples.lowest = kept[0];
    samples.highest = kept[samples.count - 1];
    size_t rank = interval_rank(samples.count);
    if (rank > 0) {
        samples.interval[0] = kept[rank - 1];
        samples.interval[1] = kept[samples.count - rank];
    }
    if (samples.count > 1) {
        for (size_t index = 0; index < samples.count; index++)
            kept[index] = fabs(kept[index] - samples.median);
        samples.spread = sort_for_median(kept, samples.count) / samples.median;
    }
    return samples;
}

// For normal noise the standard deviation is 1.4826 median distances, and a median is 1.2533 times as uncertain as a
// mean.
static double standard_error(const bp_samples *samples)
{
    return samples->count > 1 ? 1.4826 * 1.2533 * samples->spread / sqrt((double)samples->count) : 0;
}

double bp_samples_noise(const bp_samples *first, const bp_samples *second)
{
    return 3 * hypot(standard_error(first), standard_error(second));
}
