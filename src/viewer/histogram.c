#include "viewer/histogram.h"

#include "analysis/theory.h"

#include <math.h>

#define REACH 2.7 // times the typical speed: Maxwell leaves 7 balls in 10,000 beyond it

enum { MASSES = 512 }; // that stand for all in the expected curve

bp_histogram bp_histogram_make(const bp_sightings *sample, const bp_population *population)
{
    bp_histogram made = {.top_speed = REACH * population->speed, .gap = NAN};
    double width = made.top_speed / BP_HISTOGRAM_BINS;
    for (size_t index = 0; index < sample->count && width > 0; index++) {
        double x = sample->items[index].body.velocity[0], y = sample->items[index].body.velocity[1];
        double bin = sqrt(x * x + y * y) / width;
        if (bin < BP_HISTOGRAM_BINS)
            made.shares[(int)bin] += 1 / (double)sample->count;
    }
    if (!(population->temperature > 0))
        return made;

    size_t masses = population->lightest == population->heaviest ? 1 : sample->count < MASSES ? sample->count : MASSES;
    for (size_t pick = 0; pick < masses; pick++) {
        double step = width * sqrt(sample->items[pick * sample->count / masses].body.mass / population->temperature);
        double below = 0;
        for (int bin = 0; bin < BP_HISTOGRAM_BINS; bin++) {
            double share = bp_theory_maxwell_share((bin + 1) * step);
            made.expected[bin] += (share - below) / (double)masses;
            below = share;
        }
    }
    double apart = made.gap = 0;
    for (int bin = 0; bin < BP_HISTOGRAM_BINS; bin++) {
        apart += made.shares[bin] - made.expected[bin];
        made.gap = fmax(made.gap, fabs(apart));
    }
    return made;
}
