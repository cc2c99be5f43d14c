#include "viewer/dials.h"

#include <math.h>

#define HEAT_RANGE 30.0 // times the scene's own temperature, and as many times less
#define PACE_OCTAVES 6  // each way; the right end is beyond them
#define LEAST_BRUSH 8.0 // points
#define BRUSH_RANGE 25.0

// The middle of each of the world's dials is the scene's own value, or for gravity, one that suits it.
double bp_dials_value(const bp_premise *premise, bp_action action, double share)
{
    double octaves = round((2 * share - 1) * (PACE_OCTAVES + 1));
    switch (action) {
    case BP_ACTION_SET_GRAVITY:
        return share < 0.03 ? 0 : 4 * share * share * hypot(premise->gravity.x, premise->gravity.y);
    case BP_ACTION_SET_TEMPERATURE:
        return premise->temperature * pow(HEAT_RANGE, 2 * share - 1);
    case BP_ACTION_SET_PACE:
        return octaves > PACE_OCTAVES ? BP_DIALS_MAX_PACE : exp2(octaves);
    case BP_ACTION_SET_BRUSH:
        return LEAST_BRUSH * pow(BRUSH_RANGE, share);
    default:
        return round(100 * share) / 100;
    }
}

double bp_dials_share(const bp_premise *premise, bp_action action, double value)
{
    switch (action) {
    case BP_ACTION_SET_GRAVITY:
        return sqrt(value / hypot(premise->gravity.x, premise->gravity.y)) / 2;
    case BP_ACTION_SET_TEMPERATURE:
        return (1 + log(value / premise->temperature) / log(HEAT_RANGE)) / 2;
    case BP_ACTION_SET_PACE:
        return (1 + log2(value) / (PACE_OCTAVES + 1)) / 2;
    case BP_ACTION_SET_BRUSH:
        return log(value / LEAST_BRUSH) / log(BRUSH_RANGE);
    default:
        return value;
    }
}
