// Robust statistics for repeated timings. A busy machine makes a few timings far too long and none too short, so the
// statistics are based on the median, which such outliers do not move.
#ifndef BP_ANALYSIS_MEDIAN_H
#define BP_ANALYSIS_MEDIAN_H

#include <stddef.h>

enum { BP_MEDIAN_MAX_VALUES = 100 };

// If `count` is 0, all the other members are NaN.
typedef struct bp_median_stats {
    size_t count;
    double median, lowest, highest;
    double spread;      // the median absolute deviation divided by the median; NaN for a single value
    double interval[2]; // a 95% confidence interval of the median, for any distribution; NaN if count < 6
} bp_median_stats;

// Summarises the first BP_MEDIAN_MAX_VALUES of the values, leaving out those that are NaN.
bp_median_stats bp_median_summarise(const double *values, size_t count);

// Returns the relative difference that chance alone could cause between two medians: three standard errors.
double bp_median_noise(const bp_median_stats *first, const bp_median_stats *second);

#endif
