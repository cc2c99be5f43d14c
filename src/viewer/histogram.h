// The speeds of a sample of balls, in the world's own units, beside what Maxwell expects of their masses at a
// temperature. These are the speeds that colour the balls, so a bar can have the colour of its balls.
#ifndef BP_VIEWER_HISTOGRAM_H
#define BP_VIEWER_HISTOGRAM_H

#include "render/population.h"

enum { BP_HISTOGRAM_BINS = 38 };

typedef struct bp_histogram {
    double top_speed; // where the last bin ends; 0 if nothing has moved yet
    bool has_curve;
    double shares[BP_HISTOGRAM_BINS], expected[BP_HISTOGRAM_BINS];
} bp_histogram;

// Where the axis should end, given where it has ended so far, or 0. It holds still, so that a gas is seen to heat or
// cool, until the balls outgrow it; it then doubles.
double bp_histogram_axis(double top_speed, const bp_population *population);

// The histogram has Maxwell's curve if the temperature is above 0.
bp_histogram bp_histogram_make(const bp_sightings *sample, double top_speed, double temperature);

#endif
