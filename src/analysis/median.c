// Computes the median of repeated timings, its confidence interval and its standard error.
#include "analysis/median.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

// Sorts the values in place, and returns their median.
static double sort_for_median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

// Returns the largest k for which the k-th lowest and the k-th highest value enclose the true median with at least 95%
// confidence, or 0 if there are too few values. Each value lies below the true median with probability 1/2, so the
// number of values below it is binomial, and the chance that this number is less than k must be at most 2.5%.
static size_t interval_rank(size_t count)
{
    size_t below = 0;
    double probability = ldexp(1, -(int)count), cumulative = probability;
    while (cumulative <= 0.025) {
        below++;
        probability *= (double)(count - below + 1) / (double)below;
        cumulative += probability;
    }
    return below;
}

bp_median_stats bp_median_summarise(const double *values, size_t count)
{
    double sorted[BP_MEDIAN_MAX_VALUES];
    bp_median_stats stats = {0, NAN, NAN, NAN, NAN, {NAN, NAN}};
    for (size_t index = 0; index < count && index < BP_MEDIAN_MAX_VALUES; index++)
        if (!isnan(values[index]))
            sorted[stats.count++] = values[index];
    if (stats.count == 0)
        return stats;

    stats.median = sort_for_median(sorted, stats.count);
    stats.lowest = sorted[0];
    stats.highest = sorted[stats.count - 1];
    size_t rank = interval_rank(stats.count);
    if (rank > 0) {
        stats.interval[0] = sorted[rank - 1];
        stats.interval[1] = sorted[stats.count - rank];
    }
    if (stats.count > 1) {
        for (size_t index = 0; index < stats.count; index++)
            sorted[index] = fabs(sorted[index] - stats.median);
        stats.spread = sort_for_median(sorted, stats.count) / stats.median;
    }
    return stats;
}

// Returns the relative standard error of the median. For normal noise, the standard deviation is 1.4826 times the
// median absolute deviation, and the standard error of a median is sqrt(pi / 2) = 1.2533 times that of a mean.
static double standard_error(const bp_median_stats *stats)
{
    return stats->count > 1 ? 1.4826 * 1.2533 * stats->spread / sqrt((double)stats->count) : 0;
}

double bp_median_noise(const bp_median_stats *first, const bp_median_stats *second)
{
    return 3 * hypot(standard_error(first), standard_error(second));
}
