// The speeds of a sample of balls, in the world's own units, beside what Maxwell expects of their masses and their
// temperature. These are the speeds that colour the balls, so a bar can have the colour of its balls.
#ifndef BP_VIEWER_HISTOGRAM_H
#define BP_VIEWER_HISTOGRAM_H

#include "render/population.h"

enum { BP_HISTOGRAM_BINS = 38 };

typedef struct bp_histogram {
    double top_speed; // where the last bin ends; 0 if nothing moves
    double shares[BP_HISTOGRAM_BINS], expected[BP_HISTOGRAM_BINS];
    double gap; // the widest between the two, each summed from 0; NaN without a temperature
} bp_histogram;

bp_histogram bp_histogram_make(const bp_sightings *sample, const bp_population *population);

#endif
