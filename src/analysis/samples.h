// What repeated timings say. A busy machine makes a few of them far too long and none too short, so everything here
// rests on medians, which such outliers do not move.
#ifndef BP_ANALYSIS_SAMPLES_H
#define BP_ANALYSIS_SAMPLES_H

#include <stddef.h>

enum { BP_MAX_SAMPLES = 100 };

// All NaN while count is 0.
typedef struct bp_samples {
    size_t count;
    double median, lowest, highest;
    double spread;      // the median distance from the median, as a share of the median; NaN for a single sample
    double interval[2]; // holds the true median with 95% confidence, whatever the distribution; NaN below six samples
} bp_samples;

// Reads at most BP_MAX_SAMPLES values, and leaves out those that are NaN.
bp_samples bp_samples_summarise(const double *values, size_t count);

// The share by which two medians could differ by chance: three standard errors of their difference.
double bp_samples_noise(const bp_samples *first, const bp_samples *second);

#endif
