// What the sliders' places stand for. A share runs from 0 at the left to 1 at the right.
#ifndef BP_VIEWER_SLIDERS_H
#define BP_VIEWER_SLIDERS_H

#include "viewer/keys.h"
#include "viewer/worlds.h"

#define BP_MAX_PACE 1024.0 // which stands for as fast as the engine can go; one over it is the least

typedef struct bp_slider {
    bp_action action; // one of those that slide
    double low, high; // the values at its ends
} bp_slider;

// The slider of a world's setting stretches to hold the value that the world has.
bp_slider bp_sliders_make(const bp_scene_info *info, bp_action action, double value);

double bp_sliders_value(const bp_slider *slider, double share);
double bp_sliders_share(const bp_slider *slider, double value);

#endif
