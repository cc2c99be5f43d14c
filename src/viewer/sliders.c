#include "viewer/sliders.h"

#include <math.h>

#define HEAT_RANGE 30.0 // times the scene's own temperature, and as many times less
#define PACE_OCTAVES 6  // each way; the right end is beyond them
#define LEAST_BRUSH 8.0 // points
#define LARGEST_BRUSH 200.0

// The middle of each of the world's sliders is the scene's own value, or for gravity, one that suits it.
bp_slider bp_sliders_make(const bp_scene_info *info, bp_action action, double value)
{
    switch (action) {
    case BP_ACTION_SET_GRAVITY:
        return (bp_slider){action, 0, fmax(4 * hypot(info->gravity.x, info->gravity.y), value)};
    case BP_ACTION_SET_TEMPERATURE:
        return (bp_slider){action, fmin(info->temperature / HEAT_RANGE, value > 0 ? value : INFINITY),
                           fmax(info->temperature * HEAT_RANGE, value)};
    case BP_ACTION_SET_BRUSH:
        return (bp_slider){action, LEAST_BRUSH, LARGEST_BRUSH};
    case BP_ACTION_SET_FRAME:
        return (bp_slider){action, 0, (double)info->frame_count - 1};
    default:
        return (bp_slider){action, 0, 1};
    }
}

double bp_sliders_value(const bp_slider *slider, double share)
{
    double octaves = round((2 * share - 1) * (PACE_OCTAVES + 1));
    switch (slider->action) {
    case BP_ACTION_SET_GRAVITY:
        return share < 0.03 ? 0 : share * share * slider->high;
    case BP_ACTION_SET_TEMPERATURE:
    case BP_ACTION_SET_BRUSH:
        return slider->low * pow(slider->high / slider->low, share);
    case BP_ACTION_SET_PACE:
        return octaves > PACE_OCTAVES ? BP_MAX_PACE : exp2(octaves);
    case BP_ACTION_SET_FRAME:
        return round(share * slider->high);
    default:
        return round(100 * share) / 100;
    }
}

double bp_sliders_share(const bp_slider *slider, double value)
{
    switch (slider->action) {
    case BP_ACTION_SET_GRAVITY:
        return sqrt(value / slider->high);
    case BP_ACTION_SET_TEMPERATURE:
    case BP_ACTION_SET_BRUSH:
        return log(value / slider->low) / log(slider->high / slider->low);
    case BP_ACTION_SET_PACE:
        return (1 + log2(value) / (PACE_OCTAVES + 1)) / 2;
    default:
        return value / slider->high;
    }
}
