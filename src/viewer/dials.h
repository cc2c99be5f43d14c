// What the sliders' places stand for. A share runs from 0 at the left to 1 at the right.
#ifndef BP_VIEWER_DIALS_H
#define BP_VIEWER_DIALS_H

#include "viewer/keys.h"
#include "viewer/stage.h"

#define BP_DIALS_MAX_PACE 1024.0 // which stands for as fast as the engine can go; one over it is the least

// The action is one of those that slide.
double bp_dials_value(const bp_premise *premise, bp_action action, double share);
double bp_dials_share(const bp_premise *premise, bp_action action, double value);

#endif
