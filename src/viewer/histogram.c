#include "viewer/histogram.h"

#include "analysis/theory.h"
#include "render/shading.h"

#include <math.h>

// In times the typical speed. The axis starts with room for a gas to grow 6 times as hot, and doubles when a tenth of a
// gas in equilibrium would be beyond it.
#define FIRST_REACH 3.7
#define LEAST_REACH 1.5

enum { MASSES = 512 }; // that stand for all in the expected curve

double bp_histogram_axis(double top_speed, const bp_population *population)
{
    if (top_speed == 0) {
        top_speed = fmax(FIRST_REACH * population->speed, 1.2 * population->falling_speed);
        return top_speed > 0 ? bp_shading_round_up(top_speed, 2) : 0;
    }
    while (top_speed < LEAST_REACH * population->speed)
        top_speed *= 2;
    return top_speed;
}

bp_histogram bp_histogram_make(const bp_sightings *sample, double top_speed, double temperature)
{
    bp_histogram made = {.top_speed = top_speed, .has_curve = temperature > 0 && top_speed > 0};
    double width = top_speed / BP_HISTOGRAM_BINS;
    bool one_mass = true;
    for (size_t index = 0; index < sample->count && width > 0; index++) {
        const bp_body *body = &sample->items[index].body;
        double x = body->velocity[0], y = body->velocity[1], bin = sqrt(x * x + y * y) / width;
        if (bin < BP_HISTOGRAM_BINS)
            made.shares[(int)bin] += 1 / (double)sample->count;
        one_mass &= body->mass == sample->items[0].body.mass;
    }
    size_t masses = one_mass && sample->count > 0 ? 1 : sample->count < MASSES ? sample->count : MASSES;
    for (size_t pick = 0; pick < masses && made.has_curve; pick++) {
        double step = width * sqrt(sample->items[pick * sample->count / masses].body.mass / temperature);
        double below = 0;
        for (int bin = 0; bin < BP_HISTOGRAM_BINS; bin++) {
            double share = bp_theory_maxwell_share((bin + 1) * step);
            made.expected[bin] += (share - below) / (double)masses;
            below = share;
        }
    }
    return made;
}
